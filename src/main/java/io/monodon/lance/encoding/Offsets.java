package io.monodon.lance.encoding;

import static io.monodon.lance.encoding.Malformed.require;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.monodon.base.ErrorCode;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;

/// Where each string or list begins, and where the last one ends, as Arrow lays them out.
public final class Offsets implements AutoCloseable {
    private final int width;
    private final Bytes bytes;
    private int count;

    Offsets(int width, Bytes bytes, int count) {
        this.width = width;
        this.bytes = bytes;
        this.count = count;
    }

    /// The bytes of one offset: 4 or 8.
    public int width() {
        return width;
    }

    /// The number of values, which is one less than the number of offsets.
    public int count() {
        return count;
    }

    public long get(int index) {
        return count == 0 ? 0 : bytes.get((long) index * width, width);
    }

    public long last() {
        return get(count);
    }

    /// Where some values end, counted from the start of the first.
    public int[] ends(int from, int to) {
        int[] ends = new int[to - from];
        long first = get(from);
        checkFits(get(to) - first, Integer.BYTES);
        if (width == Integer.BYTES && from < to) {
            MemorySegment.copy(bytes.segment(), JAVA_INT_UNALIGNED, 4L * (from + 1), ends, 0, ends.length);
            for (int i = 0; i < ends.length; i++) {
                ends[i] -= (int) first;
            }
        } else {
            Arrays.setAll(ends, i -> (int) (get(from + i + 1) - first));
        }
        return ends;
    }

    /// Adds a value that ends here.
    public void append(long end) {
        long at = extend(1, end);
        bytes.set(at, width, end);
    }

    /// Adds `added` values, whose ends are these distances past the last end. The array is overwritten.
    public void append(int[] ends, int added) {
        if (added == 0) {
            return;
        }
        long base = last();
        long at = extend(added, base + ends[added - 1]);

        if (width == Integer.BYTES) {
            for (int i = 0; i < added; i++) {
                ends[i] += (int) base;
            }
            MemorySegment.copy(ends, 0, bytes.segment(), JAVA_INT_UNALIGNED, at, added);
        } else {
            for (int i = 0; i < added; i++) {
                bytes.set(at + 8L * i, Long.BYTES, base + ends[i]);
            }
        }
    }

    /// Adds values with the lengths that `added + 1` stored offsets give.
    void appendLengths(MemorySegment stored, long offset, int storedWidth, int added) {
        Objects.checkFromIndexSize(offset, (added + 1L) * storedWidth, stored.byteSize());
        long first = Unsigned.get(stored, offset, storedWidth);
        if (storedWidth == Integer.BYTES && added > 4) {
            int[] ends = new int[added];
            MemorySegment.copy(stored, JAVA_INT_UNALIGNED, offset + 4, ends, 0, added);
            int signs = 0;
            int previous = 0;
            for (int i = 0; i < added; i++) {
                int end = ends[i] - (int) first;
                signs |= end | (end - previous);
                ends[i] = previous = end;
            }
            require(signs >= 0, "offsets go backwards");
            append(ends, added);
            return;
        }
        long shift = last() - first;
        long previous = first;
        for (int i = 1; i <= added; i++) {
            long end = Unsigned.get(stored, offset + (long) i * storedWidth, storedWidth);
            require(end >= previous, "offsets go backwards");
            append(end + shift);
            previous = end;
        }
    }

    public void appendLengths(Offsets source, int from, int to) {
        if (from < to) {
            appendLengths(source.bytes.segment(), (long) from * source.width, source.width, to - from);
        }
    }

    void appendEmpty(int added) {
        long end = last();
        for (int i = 0; i < added; i++) {
            append(end);
        }
    }

    /// Moves the end of the last value, as when a list continues in the next chunk.
    public void setLast(long end) {
        require(count > 0, "a list continues that has not begun");
        checkFits(end, width);
        bytes.set((long) count * width, width, end);
    }

    void expect(int values) {
        bytes.expect((values + 1L) * width);
    }

    /// All offsets, of which there is one even without values.
    Bytes bytes() {
        extend(0, 0);
        return bytes;
    }

    private long extend(int added, long end) {
        checkFits(end, width);
        if (bytes.size() == 0) {
            bytes.appendUnsigned(0, width);
        }
        count = Math.addExact(count, added);
        return bytes.extend((long) added * width);
    }

    static void checkFits(long end, int width) {
        if (width == Integer.BYTES && end > Integer.MAX_VALUE) {
            throw ErrorCode.LIMIT_EXCEEDED.error("One batch of a column passes the 2 GiB that its type can hold");
        }
    }

    @Override
    public void close() {
        bytes.close();
    }
}
