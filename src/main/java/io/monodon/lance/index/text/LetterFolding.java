package io.monodon.lance.index.text;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;

/// Lance's ways to make letters alike, in text and n-gram indexes.
public final class LetterFolding {
    /// Letters that do not decompose, and in the same order what they fold to.
    private static final String LIGATURES = "ßẞÆæŒœØøŁłĐÐđðÞþĦħŦŧŊŋıĸſ";

    private static final List<String> SPELLINGS =
            List.of("ss SS AE ae OE oe O o L l D D d d TH th H h T t N n i k s".split(" "));

    private LetterFolding() {}

    /// Each letter is lowered alone, so a final sigma gets no form of its own.
    public static String lower(String text) {
        return text.replace('Σ', 'σ').toLowerCase(Locale.ROOT);
    }

    /// Spells in ASCII the letters that can be.
    public static String fold(String text) {
        if (isAscii(text)) {
            return text;
        }
        var folded = new StringBuilder();
        text.codePoints().forEach(letter -> fold(letter, folded));
        return folded.toString();
    }

    private static void fold(int letter, StringBuilder folded) {
        int before = folded.length();
        if (letter >= 0x80) {
            for (char part : Normalizer.normalize(Character.toString(letter), Normalizer.Form.NFKD)
                    .toCharArray()) {
                if (part < 0x80) {
                    folded.append(part);
                } else if (LIGATURES.indexOf(part) >= 0) {
                    folded.append(SPELLINGS.get(LIGATURES.indexOf(part)));
                }
            }
        }
        if (folded.length() == before) {
            folded.appendCodePoint(letter);
        }
    }

    public static boolean isAscii(String text) {
        int all = 0;
        for (int i = 0; i < text.length(); i++) {
            all |= text.charAt(i);
        }
        return all < 0x80;
    }
}
