package io.monodon.lance.index.stem;

import java.util.List;

/// The Finnish stemmer of Snowball 3.1.
final class FinnishStemmer {
    private static final String CONSONANTS = "bcdfghjklmnpqrstvwxz";
    private static final String LONG_VOWELS = "aa ee ii oo uu ää öö";
    private static final String PLAIN_CASES = "n a ä tta ttä ta tä ssa ssä sta stä lla llä lta ltä lle na nä ksi ine";

    private final Word word;
    private final int first;
    private final int second;

    private FinnishStemmer(String text) {
        word = new Word(text, "aeiouyäö");
        first = word.regionAfter(0);
        second = word.regionAfter(first);
    }

    static String stem(String text) {
        var stemmer = new FinnishStemmer(text);
        stemmer.dropParticle();
        stemmer.dropPossessive();
        boolean hadCase = stemmer.dropCase();
        stemmer.dropDegree("mpi mpa mpä mmi mma mmä impi impa impä immi imma immä eja ejä");
        stemmer.dropPlural(hadCase);
        stemmer.tidy();
        return stemmer.word.toString();
    }

    private void dropParticle() {
        String suffix = word.suffix(first, "kin kaan kään ko kö han hän pa pä sti");
        if (suffix.equals("sti")) {
            word.drop(second, suffix);
        } else if (word.is(word.startOf(suffix) - 1, "aeiouyäönt")) {
            word.drop(first, suffix);
        }
    }

    private void dropPossessive() {
        String suffix = word.suffix(first, "si ni nsa nsä mme nne an än en");
        boolean fits = switch (suffix) {
            case "si" -> !word.follows(suffix, "k");
            case "an" -> word.follows(suffix, "ta ssa sta lla lta na");
            case "än" -> word.follows(suffix, "tä ssä stä llä ltä nä");
            case "en" -> word.follows(suffix, "lle ine");
            default -> true;
        };
        if (fits && word.drop(first, suffix) && suffix.equals("ni")) {
            word.replace(0, "kse", "ksi");
        }
    }

    private boolean dropCase() {
        String suffix = word.suffix(first, "hän hön han hen hin hon hun siin seen den tten");
        String needed = switch (suffix) {
            case "" -> "";
            case "seen" -> LONG_VOWELS;
            case "siin", "den", "tten" -> "ai ei ii oi ui äi öi '";
            case "hön" -> "ö ø '";
            default -> suffix.charAt(1) + " '";
        };
        if (!word.suffix(first, needed.replace(" ", suffix + " ") + suffix).isEmpty()) {
            return word.drop(first, suffix);
        }
        suffix = word.suffix(first, PLAIN_CASES);
        int before = word.startOf(suffix) - 1;
        return switch (suffix) {
            case "n" -> word.drop(0, word.follows(suffix, LONG_VOWELS + " ie") ? word.at(before) + suffix : suffix);
            case "a", "ä" -> word.isVowel(before) && word.is(before - 1, CONSONANTS) && word.drop(first, suffix);
            case "tta", "ttä" -> word.is(before, "e") && word.drop(first, suffix);
            default -> word.drop(first, suffix);
        };
    }

    private void dropDegree(String choices) {
        String suffix = word.suffix(second, choices);
        if (!suffix.startsWith("m") || !word.follows(suffix, "po")) {
            word.drop(second, suffix);
        }
    }

    private void dropPlural(boolean hadCase) {
        if (hadCase) {
            word.drop(first, "i j");
        } else if (word.length() - 2 >= first && word.isVowel(word.length() - 2) && word.drop(first, "t")) {
            dropDegree("mma imma");
        }
    }

    private void tidy() {
        if (word.length() < first) {
            return;
        }
        if (!word.suffix(first, LONG_VOWELS).isEmpty()) {
            word.dropLast();
        }
        if (word.length() - 2 >= first && word.is(word.length() - 2, CONSONANTS)) {
            word.drop(first, "a ä e i");
        }
        for (String pairs : List.of("oj uj", "jo")) {
            if (!word.suffix(first, pairs).isEmpty()) {
                word.dropLast();
            }
        }
        int last = word.length() - 1;
        while (word.isVowel(last)) {
            last--;
        }
        if (last > 0 && word.is(last, CONSONANTS) && word.at(last - 1) == word.at(last)) {
            word.splice(last, last + 1, "");
        }
        word.drop(0, "'");
    }
}
