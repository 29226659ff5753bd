package io.monodon.lance.expr.functions;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// A regular expression as a nondeterministic automaton. Only its structure is read here: what a letter, class or dot
/// matches is left to RE2.
final class RegexGraph {
    /// The node at which a match is complete.
    static final int DONE = 0;

    private static final int LONGEST_PATTERN = 500;
    private static final int MOST_NODES = 2_000;
    private static final Pattern FLAGS = Pattern.compile("\\(\\?([is]+)\\)");
    private static final Pattern GROUP = Pattern.compile("\\((?:\\?:|\\?P<\\w+>|(?!\\?))");
    private static final Pattern REPEAT =
            Pattern.compile("(?:([*+?])|\\{(0|[1-9]\\d{0,3})(,(0|[1-9]\\d{0,3})?)?})\\??");
    private static final Pattern LETTER = Pattern.compile(
            "\\[\\^?+]?+(?:\\\\[^Q]|[^\\[\\]\\\\])*+]|\\\\(?:[dDwWsStnrf\\p{Punct}]|[pP]\\{\\w+})|[^\\\\\\[(){}|*+?^$]");

    sealed interface Node {}

    /// Takes one character that `test` matches.
    record Letter(com.google.re2j.Pattern test, int next) implements Node {}

    record Fork(int one, int other) implements Node {}

    /// Holds only at the text's start, or else only at its end.
    record Anchor(boolean start, int next) implements Node {}

    private final List<Node> nodes = new ArrayList<>(List.of(new Fork(DONE, DONE)));
    private final String pattern;
    private final String flags;
    private final int entry;
    private int at;

    private RegexGraph(String pattern, String flags) {
        this.pattern = pattern;
        MatchResult leading = take(FLAGS);
        this.flags = leading == null ? flags : flags + leading.group(1);
        entry = choices().applyAsInt(DONE);
    }

    /// The graph of a valid pattern. Null for a large one, or one with such forms as `\b` or the flag `m`.
    static @Nullable RegexGraph of(String pattern, String flags) {
        if (pattern.length() > LONGEST_PATTERN || flags.contains("m")) {
            return null;
        }
        var graph = new RegexGraph(pattern, flags);
        return graph.at == pattern.length() && graph.nodes.size() <= MOST_NODES ? graph : null;
    }

    int entry() {
        return entry;
    }

    Node node(int number) {
        return nodes.get(number);
    }

    /// Each part of a pattern is read as a function that, given the node to follow it, adds its nodes and names the
    /// first.
    private IntUnaryOperator choices() {
        IntUnaryOperator first = sequence();
        if (!take('|')) {
            return first;
        }
        IntUnaryOperator others = choices();
        return next -> add(new Fork(first.applyAsInt(next), others.applyAsInt(next)));
    }

    private IntUnaryOperator sequence() {
        IntUnaryOperator parts = IntUnaryOperator.identity();
        for (IntUnaryOperator part = single(); part != null; part = single()) {
            parts = parts.compose(repeated(part));
        }
        return parts;
    }

    private @Nullable IntUnaryOperator single() {
        if (take(GROUP) != null) {
            IntUnaryOperator inner = choices();
            // Reading stops at a form that is not known, and then no bracket follows.
            take(')');
            return inner;
        }
        boolean start = take('^');
        if (start || take('$')) {
            return next -> add(new Anchor(start, next));
        }
        MatchResult letter = take(LETTER);
        if (letter == null) {
            return null;
        }
        var test = Regexes.compile(letter.group(), flags);
        return next -> add(new Letter(test, next));
    }

    private IntUnaryOperator repeated(IntUnaryOperator part) {
        MatchResult repeat = take(REPEAT);
        if (repeat == null) {
            return part;
        }
        String sign = repeat.group(1);
        int least = sign == null ? Integer.parseInt(repeat.group(2)) : sign.equals("+") ? 1 : 0;
        boolean endless = sign == null ? ",".equals(repeat.group(3)) : !sign.equals("?");
        int most = repeat.group(4) != null ? Integer.parseInt(repeat.group(4)) : "?".equals(sign) ? 1 : least;
        return next -> {
            int first = next;
            if (endless) {
                first = add(new Fork(next, next));
                nodes.set(first, new Fork(part.applyAsInt(first), next));
            }
            for (int i = most; i > 0 && nodes.size() <= MOST_NODES; i--) {
                first = i > least ? add(new Fork(part.applyAsInt(first), next)) : part.applyAsInt(first);
            }
            return first;
        };
    }

    private int add(Node node) {
        nodes.add(node);
        return nodes.size() - 1;
    }

    private boolean take(char sign) {
        boolean found = at < pattern.length() && pattern.charAt(at) == sign;
        at += found ? 1 : 0;
        return found;
    }

    private @Nullable MatchResult take(Pattern form) {
        Matcher matcher = form.matcher(pattern).region(at, pattern.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher;
    }
}
