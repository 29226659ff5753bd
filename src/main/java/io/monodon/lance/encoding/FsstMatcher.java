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
        // Without branches, since whether a long symbol matches cannot be predicted. An empty slot has length 0.
        long difference = (word ^ slotSymbols[slot]) << (-8 * length);
        int missed = (int) ((difference | -difference) >> 63) | ((left - length) | (length - 1)) >> 31;
        int shorter = left > 1 ? pairs[(int) word & 0xFFFF] : singles[(int) word & 0xFF];
        return match ^ ((match ^ shorter) & missed);
    }

    /// Encodes the strings that have these `ends` in a text, and replaces those with where their codes end.
    ///
    /// Each match must wait for the one before it, so the two halves of the strings are encoded in step.
    byte[] encode(byte[] text, int[] ends) {
        int middle = ends.length / 2;
        int second = middle == 0 ? 0 : ends[middle - 1];
        byte[] codes = new byte[Math.multiplyExact(2, text.length)];
        int left = 0;
        int right = middle;
        int leftNext = 0;
        int rightNext = second;
        int leftWritten = 0;
        int rightWritten = 2 * second;
        while (left < middle && right < ends.length) {
            int leftEnd = ends[left];
            int rightEnd = ends[right];
            while (leftNext < leftEnd && rightNext < rightEnd) {
                int leftStep = step(text, leftNext, leftEnd, codes, leftWritten);
                int rightStep = step(text, rightNext, rightEnd, codes, rightWritten);
                leftNext += leftStep >>> 8;
                leftWritten += codeCount(leftStep);
                rightNext += rightStep >>> 8;
                rightWritten += codeCount(rightStep);
            }
            if (leftNext == leftEnd) {
                ends[left++] = leftWritten;
            } else {
                ends[right++] = rightWritten;
            }
        }
        leftWritten = finish(text, leftNext, ends, left, middle, codes, leftWritten);
        rightWritten = finish(text, rightNext, ends, right, ends.length, codes, rightWritten);
        System.arraycopy(codes, 2 * second, codes, leftWritten, rightWritten - 2 * second);
        for (int i = middle; i < ends.length; i++) {
            ends[i] -= 2 * second - leftWritten;
        }
        return codes;
    }

    private int finish(byte[] text, int start, int[] ends, int from, int to, byte[] codes, int offset) {
        int next = start;
        int written = offset;
        for (int i = from; i < to; i++) {
            while (next < ends[i]) {
                int match = step(text, next, ends[i], codes, written);
                next += match >>> 8;
                written += codeCount(match);
            }
            ends[i] = written;
        }
        return written;
    }

    /// Writes a match's code, and after it the byte that an escape needs.
    private int step(byte[] text, int next, int end, byte[] codes, int written) {
        long word = Unsigned.getLong(text, next);
        int match = match(word, end - next);
        codes[written] = (byte) match;
        codes[written + 1] = (byte) word;
        return match;
    }

    private static int codeCount(int match) {
        return 1 + (((match & 0xFF) + 1) >>> 8);
    }

    private static int slotOf(long word) {
        return (((int) word & 0xFFFFFF) * 0x9E3779B1) >>> (32 - SLOT_BITS);
    }
}
