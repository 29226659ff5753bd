package io.monodon.lance.table.rowids;

/// Where a row lies: its fragment's id in the high half of a long, and its offset there in the low half.
public final class RowAddress {
    /// Stands for a row that does not exist.
    public static final long NONE = -1;

    private RowAddress() {}

    public static long of(long fragmentId, int offset) {
        return fragmentId << Integer.SIZE | offset;
    }

    public static long fragmentId(long address) {
        return address >>> Integer.SIZE;
    }

    public static int offset(long address) {
        return (int) address;
    }
}
