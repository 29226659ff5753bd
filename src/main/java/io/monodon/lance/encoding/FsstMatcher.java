package io.monodon.lance.encoding;

import java.util.Arrays;
import java.util.List;

/// Finds the longest FSST symbol at a position with two table look-ups. Symbols of three or more bytes are hashed by
/// their first three, and only one can have each slot.
final class FsstMatcher {
    /// Text must be followed by this many readable bytes.
    static final int PADDING = 8;

    private static final int SLOT_BITS = 12;
    private static final char ESCAPED = 1 << 8 | FsstTable.ESCAPE;

    private final FsstTable table = new FsstTable();
    private final long[] slotSymbols = new long[1 << SLOT_BITS];
    /// Like the next two, these hold matches: a length above a code.
    private final char[] slots = new char[1 << SLOT_BITS];

    private final char[] singles = new char[1 << 8];
    private final char[] pairs = new char[1 << 16];

    record Symbol(long bytes, int length) {}

    /// Takes symbols, best first, until the table is full.
    FsstMatcher(List<Symbol> candidates) {
        Arrays.fill(singles, ESCAPED);
        for (int i = 0; i < candidates.size() && table.size() < FsstTable.ESCAPE; i++) {
            add(candidates.get(i));
        }
        for (int second = 0; second < 256; second++) {
            System.arraycopy(singles, 0, pairs, second << 8, 256);
        }
        for (int code = 0; code < table.size(); code++) {
            if (table.length(code) == 2) {
                pairs[(int) table.symbol(code)] = (char) (2 << 8 | code);
            }
        }
    }

    private void add(Symbol symbol) {
        char match = (char) (symbol.length() << 8 | table.size());
        if (symbol.length() == 1) {
            singles[(int) symbol.bytes()] = match;
        } else if (symbol.length() > 2) {
            int slot = slotOf(symbol.bytes());
            if (slots[slot] != 0) {
                return;
            }
            slots[slot] = match;
            slotSymbols[slot] = symbol.bytes();
        }
        table.add(symbol.bytes(), symbol.length());
    }

    FsstTable table() {
        return table;
    }

    /// The match for the next 8 bytes of a text, of which `left` remain: its length above its code.
    int match(long word, int left) {
        int slot = slotOf(word);
        int match = slots[slot];
        int length = match >>> 8;
        boolean found = (word ^ slotSymbols[slot]) << (-8 * length) == 0 && match != 0 && length <= left;
        int shorter = left > 1 ? pairs[(int) word & 0xFFFF] : singles[(int) word & 0xFF];
        return found ? match : shorter;
    }

    /// Writes the codes of a text, at most two for each byte, and returns the offset after them.
    int encode(byte[] text, int start, int end, byte[] codes, int offset) {
        int written = offset;
        int next = start;
        while (next < end) {
            long word = (long) FsstTable.LONGS.get(text, next);
            int match = match(word, end - next);
            codes[written] = (byte) match;
            codes[written + 1] = (byte) word;
            written += 1 + (((match & 0xFF) + 1) >>> 8);
            next += match >>> 8;
        }
        return written;
    }

    private static int slotOf(long word) {
        return (((int) word & 0xFFFFFF) * 0x9E3779B1) >>> (32 - SLOT_BITS);
    }
}
