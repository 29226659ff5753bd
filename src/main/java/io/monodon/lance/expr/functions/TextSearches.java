package io.monodon.lance.expr.functions;

import java.util.HashMap;
import java.util.function.IntUnaryOperator;

/// Searches in linear time. Those of [String] can take the product of both lengths, so they get only short strings.
final class TextSearches {
    private static final int SHORT = 64;

    private TextSearches() {}

    static int indexOf(String text, String part, int start) {
        return indexOf(text, part, Math.min(start, text.length()), text.length());
    }

    /// Where a part first lies between `start` and `end`, or -1. A long one is found by Knuth-Morris-Pratt.
    static int indexOf(String text, String part, int start, int end) {
        if (part.length() <= SHORT) {
            return text.indexOf(part, start, end);
        }
        if (part.length() > end - start) {
            return -1;
        }
        var borders = new int[part.length()];
        for (int i = 1; i < borders.length; i++) {
            borders[i] = extend(part, borders, borders[i - 1], part.charAt(i));
        }
        int matched = 0;
        for (int i = start; i < end; i++) {
            matched = extend(part, borders, matched, text.charAt(i));
            if (matched == part.length()) {
                return i + 1 - matched;
            }
        }
        return -1;
    }

    /// How much of the part is matched after one more character.
    private static int extend(String part, int[] borders, int matched, char next) {
        int length = matched;
        while (length > 0 && part.charAt(length) != next) {
            length = borders[length - 1];
        }
        return part.charAt(length) == next ? length + 1 : 0;
    }

    /// For each code point, how many come before its first place among the characters, or -1.
    static IntUnaryOperator places(String characters) {
        if (characters.length() <= SHORT) {
            return wanted -> {
                int at = characters.indexOf(wanted);
                return at < 0 ? -1 : characters.codePointCount(0, at);
            };
        }
        var places = new HashMap<Integer, Integer>();
        for (int at = 0, place = 0; at < characters.length(); at = characters.offsetByCodePoints(at, 1)) {
            places.putIfAbsent(characters.codePointAt(at), place++);
        }
        return wanted -> places.getOrDefault(wanted, -1);
    }
}
