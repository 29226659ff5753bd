package io.monodon.lance.index.stem;

import java.util.stream.Stream;

/// The Dutch stemmer of Snowball 3.1, after Kraaij and Pohlmann. `ij` counts as a vowel.
final class DutchStemmer {
    private static final String E = "eëéèê";
    private static final String AOU = "aäáàâoöóòôuüúùû";
    private static final String AIOU = AOU + "iïíìî";
    private static final String VOWELS = AIOU + E + "y";

    private final Word word;
    private int first;
    private int second;

    private DutchStemmer(String text) {
        word = new Word(text, VOWELS);
        measure();
    }

    static String stem(String text) {
        var stemmer = new DutchStemmer(text);
        stemmer.run();
        return stemmer.word.toString();
    }

    private void run() {
        boolean stemmed = dropPlural();
        stemmed |= dropDiminutive();
        stemmed |= dropNoun();
        stemmed |= dropAdjective();
        String text = word.toString();
        boolean keepsGe =
                Stream.of("geeft", "geval", "gevaa", "gevare").anyMatch(text::startsWith) && !text.startsWith("gevali");
        stemmed |= text.startsWith("ge") && !keepsGe && dropGe(0);
        int inner = word.toString().indexOf("ge", 1);
        stemmed |= inner > 0 && dropGe(inner);
        if (!word.suffix(0, "kt ft pt").isEmpty()) {
            word.dropLast();
            stemmed = true;
        }
        if (stemmed && !word.toString().equals("inn")) {
            int last = word.length() - 1;
            if (last > 0 && word.is(last, "bcdfghjklmnpqrstvwxz") && word.at(last - 1) == word.at(last)) {
                word.dropLast();
            } else if (!word.replace(0, "v", "f")) {
                word.replace(0, "z", "s");
            }
        }
    }

    private void measure() {
        first = Math.min(word.length(), afterVowels(0) + 1);
        second = Math.min(word.length(), afterVowels(first) + 1);
    }

    /// The end of the first run of vowels from a place on.
    private int afterVowels(int at) {
        while (word.isConsonant(at)) {
            at++;
        }
        while (word.isVowel(at)) {
            at += word.is(at, "i") && word.is(at + 1, "j") ? 2 : 1;
        }
        return at;
    }

    private boolean endsInVowel(int end) {
        return word.isVowel(end - 1) || (word.is(end - 1, "j") && word.is(end - 2, "i"));
    }

    private boolean afterVowel(String suffix, String by) {
        return endsInVowel(word.startOf(suffix)) && word.replace(first, suffix, by);
    }

    private boolean afterConsonant(String suffix, String by) {
        return !endsInVowel(word.startOf(suffix)) && word.replace(first, suffix, by);
    }

    /// Doubles the vowel of a syllable that the loss of a suffix has closed, and passes on whether there was a loss.
    private boolean lengthen(boolean dropped) {
        int vowel = word.length() - 2;
        if (!dropped || !word.isConsonant(vowel + 1) || word.is(vowel + 1, "wx")) {
            return dropped;
        }
        boolean alone = !word.is(vowel - 1, AIOU + E);
        boolean unstressed = word.is(vowel - 2, AIOU)
                || (vowel == 2 && word.is(0, E))
                || (vowel >= 4 && word.is(vowel - 3, AIOU) && !word.is(vowel - 4, AIOU + E));
        if (word.is(vowel, "ë") && word.is(vowel - 1, "ei")) {
            word.splice(vowel, vowel + 1, word.is(vowel - 1, "e") ? "ëe" : "ee");
        } else if (alone && (word.is(vowel, AOU) || (word.is(vowel, "eéèê") && !unstressed))) {
            word.splice(vowel, vowel, String.valueOf(word.at(vowel)));
        }
        return true;
    }

    private boolean dropPlural() {
        String suffix = word.suffix(0, "'s s ies es és aus en nde");
        int start = word.startOf(suffix);
        return switch (suffix) {
            case "'s" -> word.drop(0, suffix);
            case "s" -> word.suffix(first, "ts").isEmpty() && afterConsonant(suffix, "");
            case "ies", "és" -> word.drop(first + suffix.length() - 1, "s");
            case "es" ->
                lengthen(afterConsonant("ares", "ar")) || afterConsonant("eres", "er") || afterConsonant(suffix, "e");
            case "aus" -> afterVowel(suffix, "au");
            case "en" ->
                word.replace(first, "heden", "heid")
                        || word.replace(0, "nden", "nd")
                        || afterConsonant("den", "")
                        || (word.is(start - 1, "ij") && endsInVowel(start - 1) && word.drop(0, suffix))
                        || lengthen(afterConsonant(suffix, ""));
            default -> word.replace(0, suffix, "nd");
        };
    }

    private boolean dropDiminutive() {
        String suffix = word.suffix(0, "je ge lijke ische de te se re le ene ieve");
        return switch (suffix) {
            case "" -> false;
            case "je" ->
                word.drop(0, "'tje")
                        || afterConsonant("etje", "")
                        || word.replace(0, "rntje", "rn")
                        || (endsInVowel(word.startOf("tje") - 1) && word.drop(first, "tje"))
                        || word.replace(0, "inkje", "ing")
                        || word.replace(0, "mpje", "m")
                        || word.drop(first, "'je")
                        || afterConsonant(suffix, "");
            case "de" -> afterConsonant(suffix, "");
            case "le" -> lengthen(word.replace(first, suffix, "l"));
            case "ene" -> lengthen(afterConsonant(suffix, "en"));
            case "ieve" -> afterConsonant(suffix, "ief");
            default -> word.drop(first + suffix.length() - 1, "e");
        };
    }

    private boolean dropNoun() {
        String suffix = word.suffix(0, "atie iteit heid sel ster rder ing isme erij arij fie gie tst dst");
        return switch (suffix) {
            case "atie" -> word.replace(first, suffix, "eer");
            case "iteit" -> lengthen(word.drop(first, suffix));
            case "rder" -> word.replace(0, suffix, "r");
            case "ing", "isme", "erij" ->
                word.follows(suffix, "ild") ? word.replace(0, suffix, "er") : lengthen(word.drop(first, suffix));
            case "arij" -> afterConsonant(suffix, "aar");
            case "fie", "gie" -> lengthen(word.drop(second + 1, "ie"));
            case "tst", "dst" -> afterConsonant(suffix, suffix.substring(0, 1));
            default -> word.drop(first, suffix);
        };
    }

    private boolean dropAdjective() {
        String suffix = word.suffix(
                0,
                "ioneel atief baar naar laar raar tant lijker lijkst achtig achtiger achtigst eriger erigst erig end");
        boolean dropped = switch (suffix) {
            case "ioneel" -> word.replace(first, suffix, "ie");
            case "atief" -> word.replace(first, suffix, "eer");
            case "naar", "laar", "raar" -> afterVowel(suffix, suffix.substring(0, 1));
            case "tant" -> word.replace(first, suffix, "teer");
            case "lijker", "lijkst" -> word.replace(first, suffix, "lijk");
            case "eriger", "erigst", "erig", "end" -> lengthen(afterConsonant(suffix, ""));
            default -> word.drop(first, suffix);
        };
        String rest = word.suffix(0, "iger igst ig");
        return dropped || (!word.toString().equals("inn" + rest) && lengthen(afterConsonant(rest, "")));
    }

    /// Drops the `ge` of a participle, and with it the participle's ending.
    private boolean dropGe(int at) {
        if (word.length() < at + 5 || afterVowels(at + 2) >= word.length()) {
            return false;
        }
        word.splice(at, at + 2, "");
        if (word.is(at, "ëï")) {
            word.splice(at, at + 1, word.is(at, "ë") ? "e" : "i");
        }
        measure();
        if (word.suffix(first, "nd ht").isEmpty() && !word.toString().equals("ent")) {
            afterConsonant(word.suffix(0, "d t"), word.toString().equals("ind") ? "n" : "");
        }
        return true;
    }
}
