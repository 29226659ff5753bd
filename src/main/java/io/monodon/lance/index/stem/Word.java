package io.monodon.lance.index.stem;

/// A word whose ending is being taken off. A region is named by where it starts.
final class Word {
    private final String vowels;
    private String text;

    Word(String text, String vowels) {
        this.text = text;
        this.vowels = vowels;
    }

    int length() {
        return text.length();
    }

    boolean is(int at, String letters) {
        return at >= 0 && at < text.length() && letters.indexOf(text.charAt(at)) >= 0;
    }

    boolean isVowel(int at) {
        return is(at, vowels);
    }

    boolean isConsonant(int at) {
        return at >= 0 && at < text.length() && !isVowel(at);
    }

    /// The region after the first consonant that follows a vowel from `start` on.
    int regionAfter(int start) {
        for (int i = start + 1; i < text.length(); i++) {
            if (isVowel(i - 1) && !isVowel(i)) {
                return text.offsetByCodePoints(i, 1);
            }
        }
        return text.length();
    }

    /// The longest of some suffixes, separated by spaces, that lies in the region; or else the empty one.
    String suffix(int region, String choices) {
        return longest(region, text.length(), choices);
    }

    /// Whether one of the choices comes right before a suffix.
    boolean follows(String suffix, String choices) {
        return !longest(0, startOf(suffix), choices).isEmpty();
    }

    private String longest(int region, int end, String choices) {
        String found = "";
        for (int from = 0, to; from < choices.length(); from = to + 1) {
            to = choices.indexOf(' ', from);
            to = to < 0 ? choices.length() : to;
            int length = to - from;
            if (length > found.length()
                    && end - length >= region
                    && text.regionMatches(end - length, choices, from, length)) {
                found = choices.substring(from, to);
            }
        }
        return found;
    }

    int startOf(String suffix) {
        return text.length() - suffix.length();
    }

    /// Replaces a suffix that is not empty and lies in the region, and says whether it did.
    boolean replace(int region, String suffix, String by) {
        boolean applies = !suffix.isEmpty() && text.endsWith(suffix) && startOf(suffix) >= region;
        if (applies) {
            splice(startOf(suffix), text.length(), by);
        }
        return applies;
    }

    /// Drops the longest of the suffixes that lie in the region, and says whether there was one.
    boolean drop(int region, String choices) {
        return replace(region, suffix(region, choices), "");
    }

    void dropLast() {
        splice(text.length() - 1, text.length(), "");
    }

    void splice(int from, int to, String by) {
        text = text.substring(0, from) + by + text.substring(to);
    }

    char at(int place) {
        return text.charAt(place);
    }

    @Override
    public String toString() {
        return text;
    }
}
