package io.monodon.lance.index.text;

import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/// Remembers a number for each word, and finds it without cutting the word out of its text.
final class WordNumbers {
    private static final int MOST_WORDS = 1 << 18;
    private static final int LONGEST_WORD = 64;
    /// A word of so many Latin-1 letters fits in its key, beside its length.
    private static final int PACKED_LETTERS = 7;

    /// Random, so that no text can be made to collide.
    private final long multiplier = ThreadLocalRandom.current().nextLong() | 1;

    private final ToIntFunction<String> numberOf;
    /// Pairs of a key and a number. A key is 0 for none, a packed word, or a hash with the sign bit set.
    private long[] slots = new long[2 * 256];

    private @Nullable String[] words = new String[256];
    private int size;

    WordNumbers(ToIntFunction<String> numberOf) {
        this.numberOf = numberOf;
    }

    int of(String text, int start, int end) {
        int length = end - start;
        if (length > LONGEST_WORD) {
            return numberOf.applyAsInt(text.substring(start, end));
        }
        long key = keyOf(text, start, end);
        int slot = home(key);
        for (; slots[2 * slot] != 0; slot = (slot + 1) & (words.length - 1)) {
            if (slots[2 * slot] == key && (key > 0 || isAt(words[slot], text, start, length))) {
                return (int) slots[2 * slot + 1];
            }
        }
        String word = text.substring(start, end);
        int number = numberOf.applyAsInt(word);
        if (size < MOST_WORDS) {
            put(slot, key, number, key > 0 ? null : word);
            if (++size > words.length / 2) {
                grow();
            }
        }
        return number;
    }

    private static boolean isAt(@Nullable String word, String text, int start, int length) {
        return word != null && word.length() == length && text.startsWith(word, start);
    }

    private long keyOf(String text, int start, int end) {
        if (end - start <= PACKED_LETTERS) {
            long packed = 1;
            int all = 0;
            for (int i = start; i < end; i++) {
                all |= text.charAt(i);
                packed = packed << Byte.SIZE | text.charAt(i);
            }
            if (all <= 0xFF) {
                return packed;
            }
        }
        long hash = 0;
        for (int i = start; i < end; i++) {
            hash = Long.rotateLeft((hash + text.charAt(i)) * multiplier, 23);
        }
        return hash | Long.MIN_VALUE;
    }

    private int home(long key) {
        long mixed = key * multiplier;
        return (int) (((mixed ^ (mixed >>> Integer.SIZE)) * multiplier) >>> Integer.SIZE) & (words.length - 1);
    }

    private void put(int slot, long key, long number, @Nullable String word) {
        slots[2 * slot] = key;
        slots[2 * slot + 1] = number;
        words[slot] = word;
    }

    private void grow() {
        long[] oldSlots = slots;
        @Nullable String[] oldWords = words;
        slots = new long[2 * oldSlots.length];
        words = new String[2 * oldWords.length];
        for (int old = 0; old < oldWords.length; old++) {
            if (oldSlots[2 * old] != 0) {
                int slot = home(oldSlots[2 * old]);
                while (slots[2 * slot] != 0) {
                    slot = (slot + 1) & (words.length - 1);
                }
                put(slot, oldSlots[2 * old], oldSlots[2 * old + 1], oldWords[old]);
            }
        }
    }
}
