package io.monodon.lance.index.text;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The tokens within some edits of a word, recognised a letter at a time. A state holds the edit distance to each of
/// the word's prefixes, so its first entry is the number of letters read.
final class EditAutomaton {
    private final int[] word;
    private final int edits;
    private final int fixedLetters;

    EditAutomaton(String word, int edits, int fixedLetters) {
        this.word = word.codePoints().toArray();
        this.edits = edits;
        this.fixedLetters = Math.min(fixedLetters, this.word.length);
    }

    int[] start() {
        return IntStream.rangeClosed(0, word.length).toArray();
    }

    /// Null if no token that goes on this way is near enough.
    int @Nullable [] after(int[] state, int letter) {
        if (state[0] < fixedLetters && word[state[0]] != letter) {
            return null;
        }
        var next = new int[state.length];
        next[0] = state[0] + 1;
        int least = next[0];
        for (int i = 1; i < next.length; i++) {
            next[i] = Math.min(Math.min(next[i - 1], state[i]) + 1, state[i - 1] + (word[i - 1] == letter ? 0 : 1));
            least = Math.min(least, next[i]);
        }
        return least <= edits ? next : null;
    }

    boolean accepts(int[] state) {
        return state[0] >= fixedLetters && state[word.length] <= edits;
    }

    boolean matches(String token) {
        int[] state = start();
        for (int at = 0; at < token.length() && state != null; at = token.offsetByCodePoints(at, 1)) {
            state = after(state, token.codePointAt(at));
        }
        return state != null && accepts(state);
    }
}
