package io.monodon.lance.index.text;

import io.monodon.base.ErrorCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a full-text search looks for. A null column stands for every column that has a full-text index, and a row then
/// gets its best column's score.
public sealed interface TextQuery {
    /// Rows with any of the words, or with `all` of them.
    record Match(@Nullable String column, String text, boolean all, float boost, Fuzziness fuzziness)
            implements TextQuery {
        public Match(@Nullable String column, String text) {
            this(column, text, false, 1, Fuzziness.NONE);
        }
    }

    /// Rows with the words in order, and at most `slop` others between each two.
    record Phrase(@Nullable String column, String text, int slop) implements TextQuery {}

    /// The rows of `positive`, each less `weight` times its score for `negative`.
    record Demote(TextQuery positive, TextQuery negative, float weight) implements TextQuery {}

    /// Rows that any choice finds, with their best score.
    record Best(List<TextQuery> choices) implements TextQuery {}

    /// Rows that all of `must` find, or else any of `should`, and none of `mustNot`. The scores add up.
    record Clauses(List<TextQuery> must, List<TextQuery> should, List<TextQuery> mustNot) implements TextQuery {
        public Clauses {
            if (must.isEmpty() && should.isEmpty()) {
                throw ErrorCode.INVALID_INPUT.error("A boolean query needs a 'must' or a 'should' clause");
            }
        }
    }

    /// How far a token may be from a word.
    ///
    /// @param expansions the most tokens that each word stands for besides itself
    /// @param fixedLetters how many letters at the start must be the same
    record Fuzziness(int edits, int expansions, int fixedLetters) {
        public static final Fuzziness NONE = new Fuzziness(0, 0, 0);
    }
}
