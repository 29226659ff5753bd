package io.monodon.lance.index.stem;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The English stemmer of Snowball 3.1. A `y` that acts as a consonant is written `Y` while it works.
final class EnglishStemmer {
    private static final Map<String, String> IRREGULAR = pairs("""
            skis>ski skies>sky idly>idl gently>gentl ugly>ugli early>earli only>onli singly>singl sky>sky news>news
            howe>howe atlas>atlas cosmos>cosmos bias>bias andes>andes""");
    private static final Map<String, String> DERIVATIONS = pairs("""
            tional>tion enci>ence anci>ance abli>able entli>ent izer>ize ization>ize ational>ate ation>ate ator>ate
            alism>al aliti>al alli>al fulness>ful ousli>ous ousness>ous iveness>ive iviti>ive biliti>ble bli>ble
            ogist>og ogi>og fulli>ful lessli>less li>""");
    private static final Map<String, String> QUALITIES =
            pairs("tional>tion ational>ate alize>al icate>ic iciti>ic ical>ic ful> ness> ative>");
    private static final Suffixes POSSESSIVE = new Suffixes("' 's 's'");
    private static final Suffixes PLURAL = new Suffixes("sses ied ies us ss s");
    private static final Suffixes TENSE = new Suffixes("eed eedly ed edly ing ingly");
    private static final Suffixes BEFORE_E = new Suffixes("at bl iz");
    private static final Suffixes DERIVATION = new Suffixes(DERIVATIONS.keySet());
    private static final Suffixes QUALITY = new Suffixes(QUALITIES.keySet());
    private static final Suffixes ENDINGS =
            new Suffixes("al ance ence er ic able ible ant ement ment ent ism ate iti ous ive ize ion");
    private static final String[] PREFIXES = "gener commun arsen past univers later emerg organ inter".split(" ");

    private String word;
    private final int region1;
    private final int region2;

    private EnglishStemmer(String marked) {
        word = marked;
        int start = regionAfter(0);
        for (String prefix : PREFIXES) {
            start = marked.startsWith(prefix) ? prefix.length() : start;
        }
        region1 = start;
        region2 = regionAfter(region1);
    }

    static String stem(String word) {
        if (word.length() < 3 || IRREGULAR.containsKey(word)) {
            return IRREGULAR.getOrDefault(word, word);
        }
        char[] letters = word.substring(word.startsWith("'") ? 1 : 0).toCharArray();
        boolean marked = false;
        for (int i = 0; i < letters.length; i++) {
            if (letters[i] == 'y' && (i == 0 || isVowel(letters[i - 1]))) {
                letters[i] = 'Y';
                marked = true;
            }
        }
        var stemmer = new EnglishStemmer(new String(letters));
        stemmer.dropPlural();
        stemmer.dropTense();
        stemmer.dropDerivations();
        stemmer.dropLastLetter();
        return marked ? stemmer.word.replace('Y', 'y') : stemmer.word;
    }

    private void dropPlural() {
        word = before(longest(POSSESSIVE));
        String suffix = longest(PLURAL);
        String rest = before(suffix);
        word = switch (suffix) {
            case "sses" -> rest + "ss";
            case "ied", "ies" -> rest + (rest.length() > 1 ? "i" : "ie");
            case "s" -> hasVowel(rest.length() - 1) ? rest : word;
            default -> word;
        };
    }

    private void dropTense() {
        String suffix = longest(TENSE);
        String rest = before(suffix);
        if (suffix.startsWith("eed")) {
            if (rest.length() >= region1 && !List.of("proc", "exc", "succ").contains(rest)) {
                word = rest + "ee";
            }
        } else if (suffix.equals("ing") && rest.length() == 2 && rest.endsWith("y") && !isVowel(rest.charAt(0))) {
            word = rest.charAt(0) + "ie";
        } else if (!suffix.isEmpty()
                && hasVowel(rest.length())
                && !(suffix.equals("ing")
                        && List.of("inn", "out", "cann", "herr", "earr", "even").contains(rest))) {
            word = rest;
            int end = word.length();
            if (is(end - 1, "bdfgmnprt") && word.charAt(end - 1) == word.charAt(end - 2)) {
                word = end == 3 && is(0, "aeo") ? word : word.substring(0, end - 1);
            } else if (!longest(BEFORE_E).isEmpty() || (end == region1 && endsShort(end))) {
                word += "e";
            }
        }
        int last = word.length() - 1;
        if (last > 1 && is(last, "yY") && !isVowel(word.charAt(last - 1))) {
            word = word.substring(0, last) + "i";
        }
    }

    private void dropDerivations() {
        String suffix = longest(DERIVATION);
        int start = word.length() - suffix.length();
        if (start >= region1
                && (!suffix.equals("ogi") || is(start - 1, "l"))
                && (!suffix.equals("li") || is(start - 1, "cdeghkmnrt"))) {
            word = before(suffix) + DERIVATIONS.getOrDefault(suffix, "");
        }
        suffix = longest(QUALITY);
        if (word.length() - suffix.length() >= (suffix.equals("ative") ? region2 : region1)) {
            word = before(suffix) + QUALITIES.getOrDefault(suffix, "");
        }
        suffix = longest(ENDINGS);
        start = word.length() - suffix.length();
        if (start >= region2 && (!suffix.equals("ion") || is(start - 1, "st"))) {
            word = before(suffix);
        }
    }

    private void dropLastLetter() {
        int last = word.length() - 1;
        if (is(last, "e")
                ? last >= region2 || (last >= region1 && !endsShort(last))
                : last >= region2 && word.endsWith("ll")) {
            word = word.substring(0, last);
        }
    }

    /// Whether the letters up to `end` finish with a short syllable.
    private boolean endsShort(int end) {
        return word.startsWith("past", end - 4)
                || (end >= 2
                        && !isVowel(word.charAt(end - 1))
                        && isVowel(word.charAt(end - 2))
                        && (end == 2 || (!isVowel(word.charAt(end - 3)) && !is(end - 1, "wxY"))));
    }

    private int regionAfter(int start) {
        for (int i = start + 1; i < word.length(); i++) {
            if (isVowel(word.charAt(i - 1)) && !isVowel(word.charAt(i))) {
                return word.offsetByCodePoints(i, 1);
            }
        }
        return word.length();
    }

    private String longest(Suffixes suffixes) {
        int last = word.isEmpty() ? 0 : word.charAt(word.length() - 1);
        for (String suffix : suffixes.byLastLetter[last % Suffixes.LETTERS]) {
            if (word.endsWith(suffix)) {
                return suffix;
            }
        }
        return "";
    }

    /// ASCII suffixes by their last letter, longest first.
    private static final class Suffixes {
        static final int LETTERS = 128;

        final String[][] byLastLetter = new String[LETTERS][];

        Suffixes(String spaced) {
            this(List.of(spaced.split(" ")));
        }

        Suffixes(Collection<String> all) {
            Arrays.setAll(
                    byLastLetter,
                    letter -> all.stream()
                            .filter(suffix -> suffix.charAt(suffix.length() - 1) == letter)
                            .sorted(Comparator.comparingInt(String::length).reversed())
                            .toArray(String[]::new));
        }
    }

    private String before(String suffix) {
        return word.substring(0, word.length() - suffix.length());
    }

    private boolean hasVowel(int end) {
        int at = 0;
        while (at < end && !isVowel(word.charAt(at))) {
            at++;
        }
        return at < end;
    }

    private boolean is(int at, String letters) {
        return at >= 0 && letters.indexOf(word.charAt(at)) >= 0;
    }

    private static boolean isVowel(char letter) {
        return "aeiouy".indexOf(letter) >= 0;
    }

    private static Map<String, String> pairs(String rules) {
        return Stream.of(rules.split("\\s"))
                .map(rule -> rule.split(">", -1))
                .collect(Collectors.toUnmodifiableMap(rule -> rule[0], rule -> rule[1]));
    }
}
