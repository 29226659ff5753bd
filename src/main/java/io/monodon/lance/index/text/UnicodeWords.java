package io.monodon.lance.index.text;

import static com.ibm.icu.lang.UCharacter.WordBreak.ALETTER;
import static com.ibm.icu.lang.UCharacter.WordBreak.CR;
import static com.ibm.icu.lang.UCharacter.WordBreak.DOUBLE_QUOTE;
import static com.ibm.icu.lang.UCharacter.WordBreak.EXTEND;
import static com.ibm.icu.lang.UCharacter.WordBreak.EXTENDNUMLET;
import static com.ibm.icu.lang.UCharacter.WordBreak.FORMAT;
import static com.ibm.icu.lang.UCharacter.WordBreak.HEBREW_LETTER;
import static com.ibm.icu.lang.UCharacter.WordBreak.KATAKANA;
import static com.ibm.icu.lang.UCharacter.WordBreak.LF;
import static com.ibm.icu.lang.UCharacter.WordBreak.MIDLETTER;
import static com.ibm.icu.lang.UCharacter.WordBreak.MIDNUM;
import static com.ibm.icu.lang.UCharacter.WordBreak.MIDNUMLET;
import static com.ibm.icu.lang.UCharacter.WordBreak.NEWLINE;
import static com.ibm.icu.lang.UCharacter.WordBreak.NUMERIC;
import static com.ibm.icu.lang.UCharacter.WordBreak.OTHER;
import static com.ibm.icu.lang.UCharacter.WordBreak.SINGLE_QUOTE;
import static com.ibm.icu.lang.UCharacter.WordBreak.WSEGSPACE;
import static com.ibm.icu.lang.UCharacter.WordBreak.ZWJ;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.lang.UProperty;
import com.ibm.icu.lang.UScript;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/// Cuts text at Unicode's word boundaries (UAX #29), and by dictionary in scripts without spaces.
final class UnicodeWords {
    /// A kind of letter besides Unicode's own.
    private static final int UNSPACED = -1;

    private UnicodeWords() {}

    /// Gives every piece of the text, spaces and punctuation too.
    static void split(String text, Tokenizer.Pieces pieces) {
        for (int start = 0, end; start < text.length(); start = end) {
            end = after(text, start);
            if (kindAt(text, start) == UNSPACED && kindAt(text, end) == UNSPACED) {
                while (kindAt(text, end) == UNSPACED) {
                    end = after(text, end);
                }
                end = splitUnspaced(text, start, end, pieces);
            } else {
                end = wordEnd(text, start);
                pieces.accept(start, end);
            }
        }
    }

    /// Returns where the last piece ends. What a dictionary leaves over joins the next script's first piece.
    private static int splitUnspaced(String text, int from, int to, Tokenizer.Pieces pieces) {
        var cuts = new ArrayList<>(List.of(from));
        for (int start = from, end = from; start < to; start = end) {
            WordDictionary dictionary = WordDictionary.of(text.codePointAt(start));
            while (end < to && Objects.equals(WordDictionary.of(text.codePointAt(end)), dictionary)) {
                end = after(text, end);
            }
            if (dictionary == null) {
                cuts.add(end);
            } else {
                dictionary.cut(text, start, end, cuts::add);
            }
        }
        for (int i = 1; i < cuts.size(); i++) {
            pieces.accept(cuts.get(i - 1), cuts.get(i));
        }
        return cuts.getLast();
    }

    private static int wordEnd(String text, int start) {
        int left = kindAt(text, start);
        if (left == CR || left == LF || left == NEWLINE || left == UNSPACED) {
            return after(text, start);
        }
        while (left == WSEGSPACE && kindAt(text, start + 1) == WSEGSPACE) {
            start++;
        }
        int end = afterMarks(text, start);
        while (end < text.length()) {
            int right = kindAt(text, end);
            int next = afterMarks(text, end);
            if (bridges(left, right, kindAt(text, next))) {
                right = kindAt(text, next);
                next = afterMarks(text, next);
            } else if (!joins(left, right)) {
                break;
            }
            left = right;
            end = next;
        }
        return end;
    }

    private static boolean joins(int left, int right) {
        boolean leftInWord = isLetter(left) || left == NUMERIC || left == EXTENDNUMLET;
        boolean rightInWord = isLetter(right) || right == NUMERIC || right == EXTENDNUMLET;
        return (leftInWord && rightInWord)
                || ((left == KATAKANA || left == EXTENDNUMLET) && (right == KATAKANA || right == EXTENDNUMLET))
                || (left == HEBREW_LETTER && right == SINGLE_QUOTE);
    }

    /// Whether punctuation lies within a word, as in `don't` and `3.14`.
    private static boolean bridges(int left, int middle, int right) {
        boolean ofBoth = middle == MIDNUMLET || middle == SINGLE_QUOTE;
        return (isLetter(left) && isLetter(right) && (ofBoth || middle == MIDLETTER))
                || (left == NUMERIC && right == NUMERIC && (ofBoth || middle == MIDNUM))
                || (left == HEBREW_LETTER && right == HEBREW_LETTER && middle == DOUBLE_QUOTE);
    }

    private static boolean isLetter(int kind) {
        return kind == ALETTER || kind == HEBREW_LETTER;
    }

    private static int after(String text, int at) {
        return at + Character.charCount(text.codePointAt(at));
    }

    private static int afterMarks(String text, int at) {
        int kind;
        do {
            at = after(text, at);
            kind = kindAt(text, at);
        } while (kind == EXTEND || kind == FORMAT || kind == ZWJ);
        return at;
    }

    private static int kindAt(String text, int at) {
        int letter = at < text.length() ? text.codePointAt(at) : ':';
        if (letter == ':' || letter == '：' || letter == '﹕') {
            return OTHER;
        }
        return isUnspaced(letter) ? UNSPACED : UCharacter.getIntPropertyValue(letter, UProperty.WORD_BREAK);
    }

    /// Whether the letter's script has no spaces between words. Katakana is not among these: a run of it is one word.
    static boolean isUnspaced(int letter) {
        if (letter < 0xE00) {
            return false;
        }
        int script = UScript.getScript(letter);
        return script == UScript.HAN
                || script == UScript.HIRAGANA
                || UCharacter.getIntPropertyValue(letter, UProperty.LINE_BREAK) == UCharacter.LineBreak.COMPLEX_CONTEXT;
    }
}
