package io.monodon.lance.index.stem;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The French stemmer of Snowball 3.1. While it works, a vowel that acts as a consonant is a capital, and a diaeresis
/// is an `H` before its letter.
final class FrenchStemmer {
    private static final String NOUNS = "ance iqUe isme able iste eux ances iqUes ismes ables istes atrice ateur ation"
            + " atrices ateurs ations logie logies usion ution usions utions ence ences ement ements ité ités if ive"
            + " ifs ives eaux aux oux euse euses issement issements amment emment ment ments";
    private static final String I_VERBS = "îmes ît îtes i ie ies ir ira irai iraIent irais irait iras irent irez iriez"
            + " irions irons iront is issaIent issais issait issant issante issantes issants isse issent isses issez"
            + " issiez issions issons it";
    private static final String VERBS = "ions é ée ées és èrent er era erai eraIent erais erait eras erez eriez erions"
            + " erons eront ez iez âmes ât âtes a ai aIent ait ant ante antes ants as asse assent asses assiez assions"
            + " ais aise aises eais";
    private static final Pattern ELISION = Pattern.compile("^(?:[cdjlmnstz]|qu)'(?!\\z)");

    private final Word word;
    private final int verb;
    private final int first;
    private final int second;

    private FrenchStemmer(String text) {
        word = new Word(text, "aeiouyâàëéêèïîôûù");
        for (int i = 0; i < word.length(); i++) {
            markAt(i);
        }
        first = word.regionAfter(0);
        second = word.regionAfter(first);
        String marked = word.toString();
        boolean third = (word.isVowel(0) && word.isVowel(1))
                || (marked.startsWith("ni") && word.isVowel(2))
                || Stream.of("par", "col", "tap").anyMatch(marked::startsWith);
        int vowel = 1;
        while (word.isConsonant(vowel)) {
            vowel++;
        }
        verb = third ? 3 : vowel + 1;
    }

    static String stem(String text) {
        var stemmer = new FrenchStemmer(ELISION.matcher(text).replaceFirst(""));
        if (stemmer.dropDerivation() || stemmer.dropIVerb() || stemmer.dropVerb()) {
            stemmer.word.replace(0, "Y", "i");
            stemmer.word.replace(0, "ç", "c");
        } else {
            stemmer.dropRest();
        }
        stemmer.tidy();
        return stemmer.word
                .toString()
                .replace("He", "ë")
                .replace("Hi", "ï")
                .replace("H", "")
                .replace('I', 'i')
                .replace('U', 'u')
                .replace('Y', 'y');
    }

    private void markAt(int i) {
        if (word.isVowel(i) && (word.is(i + 1, "y") || (word.is(i + 1, "ui") && word.isVowel(i + 2)))) {
            word.splice(i + 1, i + 2, String.valueOf(Character.toUpperCase(word.at(i + 1))));
        }
        if (word.is(i, "ëï")) {
            word.splice(i, i + 1, word.is(i, "ë") ? "He" : "Hi");
        } else if (word.is(i, "y") && word.isVowel(i + 1)) {
            word.splice(i, i + 1, "Y");
        } else if (word.is(i, "q") && word.is(i + 1, "u")) {
            word.splice(i + 1, i + 2, "U");
        }
    }

    /// Whether the word is done with. An adverb loses its ending and then goes on as a verb.
    private boolean dropDerivation() {
        String suffix = word.suffix(0, NOUNS);
        int before = word.startOf(suffix) - 1;
        return switch (suffix.endsWith("s") ? suffix.substring(0, suffix.length() - 1) : suffix) {
            case "atrice", "ateur", "ation" -> then(word.drop(second, suffix), () -> dropOr("ic", "iqU"));
            case "logie" -> word.replace(second, suffix, "log");
            case "usion", "ution" -> word.replace(second, suffix, "u");
            case "ence" -> word.replace(second, suffix, "ent");
            case "ement" -> then(word.drop(verb, suffix), this::dropBeforeEment);
            case "ité" -> then(word.drop(second, suffix), this::dropBeforeIte);
            case "if", "ive" ->
                then(word.drop(second, suffix), () -> then(word.drop(second, "at"), () -> dropOr("ic", "iqU")));
            case "eaux" -> word.replace(0, suffix, "eau");
            case "aux" -> word.replace(first, suffix, "al");
            case "oux" -> word.is(before, "bhjlnp") && word.replace(0, suffix, "ou");
            case "euse" -> word.drop(second, suffix) || word.replace(first, suffix, "eux");
            case "issement" -> word.isConsonant(before) && word.drop(first, suffix);
            case "amment", "emment" -> {
                word.replace(verb, suffix, suffix.charAt(0) + "nt");
                yield false;
            }
            case "ment" -> {
                word.drop(verb + 1, word.isVowel(before) ? suffix : "");
                yield false;
            }
            default -> word.drop(second, suffix);
        };
    }

    private static boolean then(boolean dropped, Runnable next) {
        if (dropped) {
            next.run();
        }
        return dropped;
    }

    private boolean dropOr(String suffix, String otherwise) {
        return word.drop(second, suffix) || word.replace(0, suffix, otherwise);
    }

    private boolean dropBeforeIte() {
        return dropOr("abil", "abl") || dropOr("ic", "iqU") || word.drop(second, "iv");
    }

    private boolean dropBeforeEment() {
        String suffix = word.suffix(0, "iv eus abl iqU ièr Ièr");
        return switch (suffix) {
            case "iv" -> word.drop(second, suffix) && word.drop(second, "at");
            case "eus" -> word.drop(second, suffix) || word.replace(first, suffix, "eux");
            case "ièr", "Ièr" -> word.replace(verb, suffix, "i");
            default -> word.drop(second, suffix);
        };
    }

    private boolean dropIVerb() {
        String suffix = word.suffix(verb, I_VERBS);
        int before = word.startOf(suffix) - 1;
        return word.isConsonant(before) && !word.is(before, "H") && word.drop(verb + 1, suffix);
    }

    private boolean dropVerb() {
        String suffix = word.suffix(verb, VERBS);
        if (suffix.startsWith("ais")) {
            boolean kept = word.follows(suffix, "auv épl") || (word.startOf(suffix) == 3 && word.follows(suffix, "al"));
            return !kept && word.drop(verb, suffix);
        }
        boolean takesE = suffix.startsWith("a") || suffix.startsWith("â");
        return word.drop(suffix.equals("ions") ? second : verb, takesE ? suffix + " e" + suffix : suffix);
    }

    private void dropRest() {
        if (word.follows("s", "Hi") || !word.is(word.length() - 2, "aiouès")) {
            word.drop(1, "s");
        }
        String suffix = word.suffix(verb, "ion ier ière Ier Ière e");
        if (!suffix.equals("ion")) {
            word.replace(verb, suffix, suffix.equals("e") ? "" : "i");
        } else if (word.follows(suffix, "s t")) {
            word.drop(Math.max(second, verb + 1), suffix);
        }
    }

    private void tidy() {
        if (!word.suffix(0, "enn onn ett ell eill").isEmpty()) {
            word.dropLast();
        }
        int vowel = word.length() - 1;
        while (word.isConsonant(vowel)) {
            vowel--;
        }
        if (vowel < word.length() - 1 && word.is(vowel, "éè")) {
            word.splice(vowel, vowel + 1, "e");
        }
    }
}
