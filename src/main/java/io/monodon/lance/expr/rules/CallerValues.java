package io.monodon.lance.expr.rules;

import io.monodon.lance.expr.parse.Lexer;
import io.monodon.lance.expr.parse.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/// What a rule's expressions can ask about the caller. Each value enters an expression as a literal, so an index can
/// answer for it, and no value is ever read as SQL.
///
/// @param subject as in `user:ada`
/// @param groups their names, without `group:`
/// @param claims the values of each claim in the caller's token, by its path
public record CallerValues(String subject, List<String> groups, Map<String, List<String>> claims) {
    /// Stands in for whoever will have a rule, when that is checked.
    public static final CallerValues NOBODY = new CallerValues("", List.of(), Map.of());

    private static final Set<String> FUNCTIONS = Set.of("caller", "caller_name", "caller_groups", "claim", "claims");

    private record Word(Lexer.Token token, String text, int start, int end) {
        boolean is(String wanted) {
            return (token == Lexer.Token.WORD || token == Lexer.Token.SYMBOL) && text.equalsIgnoreCase(wanted);
        }
    }

    String fillIn(String sql) {
        List<Word> words = words(sql);
        var filled = new StringBuilder();
        int copied = 0;
        for (int at = 1; at < words.size() - 1; at++) {
            Word word = words.get(at);
            String function = word.text.toLowerCase(Locale.ROOT);
            if (word.token == Lexer.Token.WORD
                    && FUNCTIONS.contains(function)
                    && words.get(at + 1).is("(")) {
                int last = lastOfCall(function, words, at);
                boolean inBrackets = at > 1
                        && words.get(at - 2).is("in")
                        && words.get(at - 1).is("(");
                String opening = words.get(at - 1).is("in") ? "(" : inBrackets ? "" : "[";
                filled.append(sql, copied, word.start).append(value(function, words.get(last - 1).text, opening));
                copied = words.get(last).end;
                at = last;
            }
        }
        return filled.append(sql, copied, sql.length()).toString();
    }

    /// With an end before the first and after the last.
    private static List<Word> words(String sql) {
        var end = new Word(Lexer.Token.END, "", 0, 0);
        var words = new ArrayList<>(List.of(end));
        for (var lexer = new Lexer(sql); lexer.token() != Lexer.Token.END; ) {
            Lexer.Token token = lexer.token();
            int start = lexer.position();
            int after = lexer.end();
            words.add(new Word(token, lexer.take(), start, after));
        }
        words.add(end);
        return words;
    }

    private static int lastOfCall(String function, List<Word> words, int at) {
        boolean named = function.startsWith("claim");
        int last = at + (named ? 3 : 2);
        if (last >= words.size()
                || !words.get(last).is(")")
                || (named && words.get(last - 1).token != Lexer.Token.STRING)) {
            throw Syntax.invalid(
                    "'" + function + (named ? "' takes the name of a claim in quotes," : "' takes no argument,"),
                    words.get(at).start);
        }
        return last;
    }

    /// @param opening the bracket with which a list begins, if it needs one
    private String value(String function, String claim, String opening) {
        List<String> claimed = claims.getOrDefault(claim, List.of());
        return switch (function) {
            case "caller" -> one(subject);
            case "caller_name" -> one(subject.substring(subject.indexOf(':') + 1));
            case "claim" -> claimed.size() == 1 ? one(claimed.getFirst()) : " NULL ";
            default -> several(function.equals("claims") ? claimed : groups, opening);
        };
    }

    private String one(String value) {
        return equals(NOBODY) ? " NULL " : " '" + value.replace("'", "''") + "' ";
    }

    private String several(List<String> values, String opening) {
        String items =
                values.isEmpty() ? " NULL " : values.stream().map(this::one).collect(Collectors.joining(","));
        return opening + items + (opening.isEmpty() ? "" : opening.equals("(") ? ")" : "]");
    }
}
