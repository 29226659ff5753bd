package io.monodon.sql.text;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.model.Name;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// A statement's tokens, by position. Past either end lies a token of the type `END`.
public final class Tokens {
    /// Of brackets.
    public static final int DEEPEST = 200;

    private final SqlText text;
    private final List<Token> tokens;
    private final int[] partners;

    /// The tokens from one position up to another.
    public record Range(int from, int to) {
        public int size() {
            return to - from;
        }

        public boolean contains(int position) {
            return position >= from && position < to;
        }
    }

    /// A dotted name, and the position after it.
    public record Named(Name name, int end) {}

    public Tokens(SqlText text) {
        this.text = text;
        tokens = Lexer.cut(text);
        partners = IntStream.range(0, tokens.size()).toArray();
        var open = new ArrayDeque<Integer>();
        for (int i = 0; i < tokens.size(); i++) {
            if (isBracket(i, "([{")) {
                open.push(i);
                if (open.size() > DEEPEST) {
                    throw ErrorCode.LIMIT_EXCEEDED.error(
                            "The statement passes the limit of " + DEEPEST + " levels of brackets");
                }
            } else if (isBracket(i, ")]}")) {
                if (open.isEmpty()) {
                    throw mistake("This bracket closes none", i);
                }
                partners[i] = open.pop();
                partners[partners[i]] = i;
            }
        }
        if (!open.isEmpty()) {
            throw mistake("This bracket is not closed", open.pop());
        }
    }

    private boolean isBracket(int position, String brackets) {
        return get(position).type() == Token.Type.SYMBOL
                && brackets.contains(get(position).value());
    }

    public int size() {
        return tokens.size();
    }

    public Range all() {
        return new Range(0, size());
    }

    public Token get(int position) {
        int end = position < 0 ? 0 : text.toString().length();
        return position >= 0 && position < size() ? tokens.get(position) : new Token(Token.Type.END, "", end, end);
    }

    /// Whether these keywords or symbols follow each other from a position on.
    public boolean are(int position, String... words) {
        for (int i = 0; i < words.length; i++) {
            if (!get(position + i).is(words[i])) {
                return false;
            }
        }
        return true;
    }

    /// The other bracket of a pair. Any other token is its own partner.
    public int partner(int position) {
        return partners[position];
    }

    /// What stands between a bracket and its partner.
    public Range inside(int open) {
        return new Range(open + 1, partner(open));
    }

    /// The first place in a range, outside its brackets, where these words stand; or else the range's end.
    public int find(Range range, String... words) {
        int at = range.from;
        while (at < range.to && !are(at, words)) {
            at = Math.max(at, partner(at)) + 1;
        }
        return Math.min(at, range.to);
    }

    /// The parts of a range between its commas.
    public List<Range> split(Range range) {
        var parts = new ArrayList<Range>();
        for (int from = range.from; from < range.to; from = parts.getLast().to + 1) {
            parts.add(new Range(from, find(new Range(from, range.to), ",")));
        }
        return parts;
    }

    /// The position of the token that starts at a character, or a negative number.
    public int startingAt(int character) {
        return Collections.binarySearch(
                tokens, new Token(Token.Type.END, "", character, character), Comparator.comparingInt(Token::start));
    }

    public Named name(int position) {
        var parts = new ArrayList<String>();
        int at = position;
        do {
            if (!get(at).isName()) {
                throw mistake("A name is expected, as in namespace.table", at);
            }
            parts.add(get(at).value());
            at += 2;
        } while (get(at - 1).is("."));
        return new Named(new Name(parts), at - 1);
    }

    public SqlText text() {
        return text;
    }

    public SqlText text(Range range) {
        return range.size() <= 0
                ? text.slice(0, 0)
                : text.slice(get(range.from).start(), get(range.to - 1).end());
    }

    public MonodonException mistake(String message, int position) {
        return text.mistake(message, get(position).start());
    }

    public static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public static String quote(Name name) {
        return name.parts().stream().map(Tokens::quote).collect(Collectors.joining("."));
    }
}
