package io.monodon.lance.index.text;

import com.ibm.icu.impl.ICUBinary;
import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.lang.UProperty;
import com.ibm.icu.util.BytesTrie;
import com.ibm.icu.util.CharsTrie;
import java.nio.ByteBuffer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/// ICU's lists of words for scripts without spaces. Lance takes the longest word at each place, while ICU4J's own
/// iterator weighs whole sentences, so only the lists are used.
final class WordDictionary {
    private static final int MAGIC = 0x44696374;
    private static final int HEADER_INTS = 8;
    private static final int OFFSET_MASK = 0x1FFFFF;
    /// The Burmese and Khmer signs that put the next consonant under the last.
    private static final String STACKERS = "\u1039\u17D2";

    private static final WordDictionary THAI = new WordDictionary("thai");
    private static final WordDictionary LAO = new WordDictionary("lao");
    private static final WordDictionary BURMESE = new WordDictionary("burmese");
    private static final WordDictionary KHMER = new WordDictionary("khmer");
    private static final WordDictionary CHINESE_AND_JAPANESE = new WordDictionary("cj");

    /// Each walk takes the letters of a word in turn.
    private final Supplier<IntFunction<BytesTrie.Result>> walks;

    private WordDictionary(String name) {
        ByteBuffer data = ICUBinary.getRequiredData("brkitr/" + name + "dict.dict");
        Uncheck.run(() -> ICUBinary.readHeader(data, MAGIC, null));
        int[] header = ICUBinary.getInts(data, HEADER_INTS, 0);
        ICUBinary.skipBytes(data, header[0] - HEADER_INTS * Integer.BYTES);
        int size = header[3] - header[0];
        int firstLetter = header[5] & OFFSET_MASK;
        if (firstLetter == 0) {
            String trie = ICUBinary.getString(data, size / Character.BYTES, 0);
            walks = () -> new CharsTrie(trie, 0)::nextForCodePoint;
        } else {
            byte[] trie = ICUBinary.getBytes(data, size, 0);
            walks = () -> {
                var walk = new BytesTrie(trie, 0);
                return letter ->
                        letter - firstLetter > 0xFF ? BytesTrie.Result.NO_MATCH : walk.next(letter - firstLetter);
            };
        }
    }

    static @Nullable WordDictionary of(int letter) {
        if (within(letter, 0xE01, 0xE7F)) {
            return THAI;
        }
        if (within(letter, 0xE80, 0xEFF)) {
            return LAO;
        }
        if (within(letter, 0x1000, 0x109F) || within(letter, 0xA9E0, 0xA9FF) || within(letter, 0xAA60, 0xAA7F)) {
            return BURMESE;
        }
        if (within(letter, 0x1780, 0x17FF) || within(letter, 0x19E0, 0x19FF)) {
            return KHMER;
        }
        boolean han = within(letter, 0x2E80, 0x2FDF)
                || within(letter, 0x3040, 0x30FF)
                || within(letter, 0x3400, 0x9FFF)
                || within(letter, 0xF900, 0xFAFF)
                || within(letter, 0x1AFF0, 0x1B16F)
                || within(letter, 0x20000, 0x323AF);
        return han ? CHINESE_AND_JAPANESE : null;
    }

    private static boolean within(int letter, int first, int last) {
        return letter >= first && letter <= last;
    }

    /// Gives the end of the longest word at each place, or else that of the first letter that no word goes on with. It
    /// stops at the word before if the text ends within a longer one.
    void cut(String text, int from, int end, IntConsumer cuts) {
        // A word that could go on counts only at the end of a grapheme, and no grapheme's end serves two words.
        int grapheme = from;
        for (int start = from, at = from; at < end; ) {
            IntFunction<BytesTrie.Result> walk = walks.get();
            int longest = start;
            boolean more = true;
            for (int reached = from; more && at < end; ) {
                int letter = text.codePointAt(at);
                at += Character.charCount(letter);
                BytesTrie.Result result = walk.apply(letter);
                more = result.hasNext();
                while (more && result.hasValue() && reached < at) {
                    grapheme = graphemeEnd(text, grapheme, end);
                    reached = grapheme;
                }
                longest = result.hasValue() && (!more || reached == at) ? at : longest;
            }
            start = longest > start ? longest : at;
            cuts.accept(start);
            at = more ? end : start;
        }
    }

    private static int graphemeEnd(String text, int start, int end) {
        int at = start;
        while (at < end
                && (at == start
                        || joinsPrevious(text.codePointAt(at))
                        || (STACKERS.indexOf(text.charAt(at - 1)) >= 0 && Character.isLetter(text.charAt(at))))) {
            at += Character.charCount(text.codePointAt(at));
        }
        return at;
    }

    private static boolean joinsPrevious(int letter) {
        int kind = UCharacter.getIntPropertyValue(letter, UProperty.GRAPHEME_CLUSTER_BREAK);
        return kind == UCharacter.GraphemeClusterBreak.EXTEND || kind == UCharacter.GraphemeClusterBreak.SPACING_MARK;
    }
}
