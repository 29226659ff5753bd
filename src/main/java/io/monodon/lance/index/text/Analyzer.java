package io.monodon.lance.index.text;

import io.monodon.base.ErrorCode;
import io.monodon.lance.index.stem.Language;
import io.monodon.lance.index.stem.StopWords;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Turns text into the tokens that Lance makes of it, on one thread.
final class Analyzer {
    private static final int MOST_BYTES_A_CHAR = 3;
    private static final int MOST_TOKENS = 1024;

    private final TextOptions options;
    private final Set<String> stopWords;
    private final UnaryOperator<String> stemmer;

    /// Takes the bounds of a word in its text, and its position among the words.
    interface Words {
        void accept(int start, int end, int position);
    }

    Analyzer(TextOptions options) {
        this.options = options;
        stopWords = options.stopWords();
        stemmer = options.older()
                ? Language.olderEnglishStemmer()
                : options.language().stemmer();
    }

    /// Gives each token with its position. A dropped word leaves a gap.
    void tokenize(String text, ObjIntConsumer<String> tokens) {
        split(text, (start, end, position) -> {
            String token = tokenOf(text.substring(start, end));
            if (token != null) {
                tokens.accept(token, position);
            }
        });
    }

    /// Those of a query.
    List<String> tokens(String query) {
        return tokens(query, new ArrayList<>());
    }

    /// Those of a query, whose positions it adds to the list.
    List<String> tokens(String query, List<Integer> positions) {
        var tokens = new ArrayList<String>();
        tokenize(query, (token, position) -> {
            if (tokens.size() == MOST_TOKENS) {
                throw ErrorCode.LIMIT_EXCEEDED.error("The query passes the limit of " + MOST_TOKENS + " tokens");
            }
            tokens.add(token);
            positions.add(position);
        });
        return tokens;
    }

    /// Whether some release of Lance keeps one of the text's words out of an index, while another does not.
    boolean hasDisputedWord(String text) {
        var stems = new ArrayList<String>();
        split(text, (start, end, _) -> stems.add(stemOf(lowered(text.substring(start, end)))));
        return stems.stream()
                .anyMatch(
                        options.dropsForeignWords()
                                ? StopWords::isDisputedInAnyLanguage
                                : StopWords.disputed(options.language())::contains);
    }

    private String lowered(String word) {
        return options.lowerCase() ? LetterFolding.lower(word) : word;
    }

    private String stemOf(String word) {
        return options.stem() ? stemmer.apply(word) : word;
    }

    void split(String text, Words words) {
        int step = options.tokenizer() == Tokenizer.NGRAM ? 0 : 1;
        options.tokenizer().split(text, options, new Tokenizer.Pieces() {
            private int position;

            @Override
            public void accept(int start, int end) {
                words.accept(start, end, position);
                position += step;
            }
        });
    }

    /// Null for a word that is dropped.
    @Nullable
    String tokenOf(String word) {
        Integer limit = options.lengthLimit();
        if (limit != null
                && MOST_BYTES_A_CHAR * (long) word.length() >= limit
                && word.getBytes(StandardCharsets.UTF_8).length >= limit) {
            return null;
        }
        String lowered = lowered(word);
        String token = stemOf(lowered);
        if (stopWords.contains(token) && (!options.keepsStems() || stopWords.contains(lowered))) {
            return null;
        }
        return options.fold() ? LetterFolding.fold(token) : token;
    }
}
