package io.monodon.lance.index.text;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ToIntFunction;

/// Remembers a number for each word. Most words are found in one look at memory, without being cut out of their text.
final class WordNumbers {
    private static final int MOST_WORDS = 1 << 18;
    private static final int LONGEST_WORD = 64;
    /// The Latin-1 letters that fit in a slot's first long, and in both.
    private static final int LOW_LETTERS = 7;

    private static final int PACKED_LETTERS = 11;

    /// Random, so that no text can be made to collide.
    private final long multiplier = ThreadLocalRandom.current().nextLong() | 1;

    private final ToIntFunction<String> numberOf;
    private final Map<String, Integer> unpacked = new HashMap<>();
    /// Pairs of longs: a word's last letters and its length, or 0 for none; then its other letters and its number.
    private long[] slots = new long[2 * 256];

    private int size;

    WordNumbers(ToIntFunction<String> numberOf) {
        this.numberOf = numberOf;
    }

    int of(String text, int start, int end) {
        if (end - start > PACKED_LETTERS) {
            return ofUnpacked(text.substring(start, end));
        }
        long low = 0;
        int high = 0;
        int all = 0;
        for (int i = start; i < end; i++) {
            char letter = text.charAt(i);
            all |= letter;
            high = high << Byte.SIZE | ((int) (low >>> (Byte.SIZE * (LOW_LETTERS - 1))) & 0xFF);
            low = low << Byte.SIZE | letter;
        }
        if (all > 0xFF) {
            return ofUnpacked(text.substring(start, end));
        }
        low = low << Byte.SIZE | (end - start + 1);
        int slot = find(low, high);
        return slots[slot] == 0 ? add(slot, low, high, text.substring(start, end)) : (int) slots[slot + 1];
    }

    private int ofUnpacked(String word) {
        Integer known = unpacked.get(word);
        if (known != null) {
            return known;
        }
        int number = numberOf.applyAsInt(word);
        if (word.length() <= LONGEST_WORD && size + unpacked.size() < MOST_WORDS) {
            unpacked.put(word, number);
        }
        return number;
    }

    /// The slot that has the word, or else the empty one where it belongs.
    private int find(long low, int high) {
        long mixed = (low * multiplier + high) * multiplier;
        int slot = (int) (((mixed ^ (mixed >>> Integer.SIZE)) * multiplier) >>> Integer.SIZE) & (slots.length - 2);
        while (slots[slot] != 0 && (slots[slot] != low || (int) (slots[slot + 1] >>> Integer.SIZE) != high)) {
            slot = (slot + 2) & (slots.length - 2);
        }
        return slot;
    }

    private int add(int slot, long low, int high, String word) {
        int number = numberOf.applyAsInt(word);
        if (size + unpacked.size() < MOST_WORDS) {
            slots[slot] = low;
            slots[slot + 1] = (long) high << Integer.SIZE | Integer.toUnsignedLong(number);
            if (++size > slots.length / 4) {
                grow();
            }
        }
        return number;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[2 * old.length];
        for (int from = 0; from < old.length; from += 2) {
            if (old[from] != 0) {
                System.arraycopy(old, from, slots, find(old[from], (int) (old[from + 1] >>> Integer.SIZE)), 2);
            }
        }
    }
}
