package io.monodon.lance.index.stem;

import java.util.List;

/// The German stemmer of Snowball 3.1. A `u` or `y` between vowels is a capital while it works.
final class GermanStemmer {
    private GermanStemmer() {}

    static String stem(String text) {
        var word = new Word(text, "aeiouyäöü");
        for (int i = 1; i < word.length(); i++) {
            if (word.is(i, "uy") && word.isVowel(i - 1) && word.isVowel(i + 1)) {
                word.splice(i, i + 1, word.is(i, "u") ? "U" : "Y");
            }
        }
        for (int i = 0; i < word.length(); i++) {
            if (word.is(i, "ß")) {
                word.splice(i, i + 1, "ss");
            } else if (word.is(i, "aou") && word.is(i + 1, "e") && !(word.is(i, "u") && word.is(i - 1, "q"))) {
                word.splice(i, i + 2, word.is(i, "a") ? "ä" : word.is(i, "o") ? "ö" : "ü");
            }
        }
        int first = word.regionAfter(0);
        int second = word.length() < 3 ? word.length() : word.regionAfter(first);
        first = Math.max(3, first);
        dropCase(word, first);
        dropDegree(word, first);
        dropDerivation(word, first, second);
        word.replace(2, word.suffix(0, "'s 'sch '"), "");
        return word.toString()
                .replace('Y', 'y')
                .replace('U', 'u')
                .replace('ä', 'a')
                .replace('ö', 'o')
                .replace('ü', 'u');
    }

    private static void dropCase(Word word, int first) {
        String suffix = word.suffix(0, "em ern er erin erinnen e en es s ln lns");
        boolean fits = switch (suffix) {
            case "em" -> !word.follows(suffix, "syst");
            case "s" -> word.is(word.length() - 2, "bdfghklmnrt");
            default -> true;
        };
        if (fits
                && word.replace(first, suffix, suffix.startsWith("l") ? "l" : "")
                && List.of("e", "en", "es").contains(suffix)) {
            word.replace(0, "niss", "nis");
        }
    }

    private static void dropDegree(Word word, int first) {
        String suffix = word.suffix(0, "en er est st et");
        int before = word.startOf(suffix) - 1;
        boolean fits = switch (suffix) {
            case "st" -> before >= 3 && word.is(before, "bdfghklmnt");
            case "et" -> word.is(before, "dfgklmnrstUzä") && !word.follows(suffix, "geordn intern plan tick tr");
            default -> true;
        };
        if (fits) {
            word.replace(first, suffix, "");
        }
    }

    private static void dropDerivation(Word word, int first, int second) {
        String suffix = word.suffix(0, "end ung ig ik isch lich heit keit");
        if ((suffix.startsWith("i") && word.follows(suffix, "e")) || !word.replace(second, suffix, "")) {
            return;
        }
        switch (suffix) {
            case "end", "ung" -> word.drop(second, word.follows("ig", "e") ? "" : "ig");
            case "lich", "heit" -> word.drop(first, "er en");
            case "keit" -> word.drop(second, "lich ig");
            default -> {}
        }
    }
}
