package io.monodon.sql.write;

import io.monodon.sql.text.Token;
import io.monodon.sql.text.Tokens;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// The little that means the same in DuckDB's dialect and in Lance's, which an incremental view has: columns, their
/// comparisons with integers and words, and `chunk`, `embed` and `unnest`.
final class CommonDialect {
    private static final Pattern BEFORE_BRACKET = Pattern.compile("(?i)chunk|embed|unnest|IN|AND|OR|NOT|WHERE");
    private static final Pattern OTHER_WORD =
            Pattern.compile("(?i)I?LIKE|SIMILAR|GLOB|COLLATE|CASE|INTERVAL|current_.*");
    private static final Pattern SYMBOL = Pattern.compile("[,().=<>]|<=|>=|<>|!=");

    /// Beside a column with a time zone, the two read a time in different zones.
    private static final Pattern TIME = Pattern.compile("\\s*[-+]?\\d");

    private CommonDialect() {}

    static boolean holds(Tokens query) {
        return IntStream.range(0, query.size()).allMatch(i -> holds(query.get(i - 1), query.get(i), query.get(i + 1)));
    }

    private static boolean holds(Token before, Token token, Token after) {
        return switch (token.type()) {
            case WORD ->
                after.is("(")
                        ? BEFORE_BRACKET.matcher(token.value()).matches()
                        : token.is("NULL")
                                ? before.is("IS") || before.is("NOT")
                                : !OTHER_WORD.matcher(token.value()).matches();
            case QUOTED_NAME -> !after.is("(");
            case STRING -> !TIME.matcher(token.value()).lookingAt();
            case NUMBER -> token.value().matches("\\d{1,7}");
            case SYMBOL ->
                token.is("*")
                        ? before.is("SELECT") || before.is(",")
                        : SYMBOL.matcher(token.value()).matches();
            case CODED_STRING, PARAMETER, END -> false;
        };
    }
}
