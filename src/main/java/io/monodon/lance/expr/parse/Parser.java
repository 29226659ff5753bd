package io.monodon.lance.expr.parse;

import io.monodon.arrow.value.Types;
import io.monodon.lance.expr.parse.Lexer.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;

/// Parses an expression by precedence climbing. Special forms become calls: `a BETWEEN b AND c` is two comparisons,
/// and `EXTRACT(YEAR FROM t)` is `date_part('year', t)`.
public final class Parser {
    private static final int OR = 1;
    private static final int AND = 2;
    private static final int NOT = 3;
    private static final int IS = 4;
    private static final int LIKE = 5;
    private static final int COMPARISON = 6;
    private static final int SUM = 7;
    private static final int PRODUCT = 8;
    private static final int SUFFIX = 9;

    private final Lexer lexer;
    private int depth;

    private Parser(Lexer lexer) {
        this.lexer = lexer;
    }

    /// Moves past the expression that starts here.
    static void skipExpression(Lexer lexer) {
        new Parser(lexer).expression(0);
    }

    public static Syntax parse(String sql) {
        var parser = new Parser(new Lexer(sql));
        Syntax syntax = parser.expression(0);
        parser.lexer.take(Token.END, "an operator or the end");
        return syntax;
    }

    /// An expression of operators that bind tighter than `floor`.
    private Syntax expression(int floor) {
        if (++depth > SqlLimits.MAX_DEPTH) {
            throw SqlLimits.exceeded(SqlLimits.MAX_DEPTH, "levels of nesting");
        }
        Syntax left = prefix();
        for (int level = precedence(); level > floor; level = precedence()) {
            left = infix(left, level);
        }
        depth--;
        return left;
    }

    private int precedence() {
        return switch (lexer.key()) {
            case "or" -> OR;
            case "and" -> AND;
            case "is" -> IS;
            case "like", "ilike" -> LIKE;
            case "=", "==", "!=", "<>", "<", "<=", ">", ">=", "in", "between", "not" -> COMPARISON;
            case "~", "~*", "!~", "!~*" -> COMPARISON;
            case "+", "-" -> SUM;
            case "*", "/", "%", "||" -> PRODUCT;
            case "::", "[", "." -> SUFFIX;
            default -> 0;
        };
    }

    private Syntax infix(Syntax left, int level) {
        int at = lexer.position();
        String operator = lexer.key();
        lexer.take();
        return switch (operator) {
            case "or", "and" -> {
                var terms = new ArrayList<>(List.of(left));
                do {
                    add(terms, expression(level));
                } while (lexer.accept(operator));
                yield new Syntax.Call(operator, terms, at);
            }
            case "is" -> lexer.accept("not") ? call("not", at, test(left, at)) : test(left, at);
            case "not" -> {
                if (!Set.of("in", "between", "like", "ilike").contains(lexer.key())) {
                    throw lexer.unexpected("IN, BETWEEN or LIKE");
                }
                yield call("not", at, infix(left, precedence()));
            }
            case "in" -> {
                lexer.expect("(");
                yield new Syntax.Call("in", list(new ArrayList<>(List.of(left)), ")"), at);
            }
            case "between" -> {
                Syntax low = expression(level);
                lexer.expect("and");
                yield call("and", at, call(">=", at, left, low), call("<=", at, left, expression(level)));
            }
            case "like", "ilike" -> {
                Syntax pattern = expression(level);
                String escape = lexer.accept("escape") ? lexer.take(Token.STRING, "an escape character") : "\\";
                yield call(operator, at, left, pattern, Literals.text(escape, at));
            }
            case "~", "~*", "!~", "!~*" -> {
                Syntax flags = Literals.text(operator.endsWith("*") ? "i" : "", at);
                Syntax match = call("regexp_like", at, left, expression(level), flags);
                yield operator.startsWith("!") ? call("not", at, match) : match;
            }
            case "::" -> new Syntax.Cast(left, TypeNames.parse(lexer), false, at);
            case "[" -> call("[]", at, left, closedBy("]"));
            case "." -> member(left instanceof Syntax.Quoted quoted ? quoted.asName() : left, at);
            case "==" -> call("=", at, left, expression(level));
            case "!=" -> call("<>", at, left, expression(level));
            default -> call(operator, at, left, expression(level));
        };
    }

    private Syntax member(Syntax parent, int at) {
        String name = lexer.takeName("a field name");
        if (parent instanceof Syntax.Name(List<String> path, int start) && path.size() < SqlLimits.MAX_DEPTH) {
            return new Syntax.Name(Stream.concat(path.stream(), Stream.of(name)).toList(), start);
        }
        return call("[]", at, parent, Literals.text(name, at));
    }

    private Syntax test(Syntax value, int at) {
        if (lexer.accept("null") || lexer.accept("unknown")) {
            return call("is null", at, value);
        }
        if (lexer.accept("distinct")) {
            lexer.expect("from");
            return call("is distinct from", at, value, expression(IS));
        }
        if (!lexer.key().equals("true") && !lexer.key().equals("false")) {
            throw lexer.unexpected("NULL, TRUE, FALSE or DISTINCT FROM");
        }
        return call("is true", at, lexer.take().equalsIgnoreCase("true") ? value : call("not", at, value));
    }

    private Syntax prefix() {
        int at = lexer.position();
        return switch (lexer.token()) {
            case NUMBER -> Literals.number(lexer.take(), at);
            case STRING ->
                lexer.isDoubleQuoted() ? new Syntax.Quoted(lexer.take(), at) : Literals.text(lexer.take(), at);
            case HEX -> Literals.hex(lexer.take(), at);
            case QUOTED_NAME -> new Syntax.Name(List.of(lexer.take()), at);
            case WORD -> word(at);
            case SYMBOL, END -> {
                if (lexer.accept("(")) {
                    yield closedBy(")");
                }
                if (lexer.accept("[")) {
                    yield new Syntax.Call("make_array", list(new ArrayList<>(), "]"), at);
                }
                if (lexer.accept("-")) {
                    yield lexer.token() == Token.NUMBER
                            ? Literals.number("-" + lexer.take(), at)
                            : call("negative", at, expression(PRODUCT));
                }
                if (lexer.accept("+")) {
                    yield expression(PRODUCT);
                }
                throw lexer.unexpected("a value");
            }
        };
    }

    private Syntax word(int at) {
        String key = lexer.key();
        Field type = TypeNames.beforeString(lexer);
        if (type != null) {
            return new Syntax.Cast(Literals.text(lexer.take(), at), type, false, at);
        }
        String word = lexer.take();
        return switch (key) {
            case "null" -> new Syntax.Literal(null, Types.NULL, at);
            case "true", "false" -> new Syntax.Literal(key.equals("true"), Types.BOOLEAN, at);
            case "not" -> call("not", at, expression(NOT));
            case "case" -> choice(at);
            case String _ when key.equals("interval") && lexer.token() == Token.STRING -> Literals.interval(lexer, at);
            case String _ when key.equals("array") && lexer.key().equals("[") -> prefix();
            case String _ when lexer.accept("(") -> function(key, at);
            case "current_timestamp", "current_date" -> call(key, at);
            default -> new Syntax.Name(List.of(word), at);
        };
    }

    private Syntax function(String name, int at) {
        Syntax call;
        switch (name) {
            case "cast", "try_cast", "safe_cast" -> {
                Syntax value = expression(0);
                lexer.expect("as");
                call = new Syntax.Cast(value, TypeNames.parse(lexer), !name.equals("cast"), at);
            }
            case "extract" -> {
                Syntax part = Literals.text(lexer.take(), at);
                lexer.expect("from");
                call = call("date_part", at, part, expression(0));
            }
            case "position" -> {
                Syntax part = expression(COMPARISON);
                lexer.expect("in");
                call = call("strpos", at, expression(0), part);
            }
            case "substring", "substr" -> {
                var arguments = new ArrayList<>(List.of(expression(0)));
                while (lexer.accept(",") || lexer.accept(arguments.size() == 1 ? "from" : "for")) {
                    add(arguments, expression(0));
                }
                call = new Syntax.Call(name, arguments, at);
            }
            case "trim" -> call = trim(at);
            default -> {
                return new Syntax.Call(name, list(new ArrayList<>(), ")"), at);
            }
        }
        lexer.expect(")");
        return call;
    }

    private Syntax trim(int at) {
        String name = lexer.accept("leading") ? "ltrim" : lexer.accept("trailing") ? "rtrim" : "btrim";
        lexer.accept("both");
        Syntax first = lexer.key().equals("from") ? Literals.text(" ", at) : expression(0);
        if (lexer.accept("from")) {
            return call(name, at, expression(0), first);
        }
        return lexer.accept(",") ? call(name, at, first, expression(0)) : call(name, at, first);
    }

    /// Conditions and results in turn, and then the result for no match.
    private Syntax choice(int at) {
        Syntax subject = lexer.key().equals("when") ? null : expression(0);
        var arguments = new ArrayList<Syntax>();
        lexer.expect("when");
        do {
            add(arguments, subject == null ? expression(0) : call("=", lexer.position(), subject, expression(0)));
            lexer.expect("then");
            add(arguments, expression(0));
        } while (lexer.accept("when"));
        add(arguments, lexer.accept("else") ? expression(0) : new Syntax.Literal(null, Types.NULL, at));
        lexer.expect("end");
        return new Syntax.Call("case when", arguments, at);
    }

    private Syntax closedBy(String close) {
        Syntax inner = expression(0);
        lexer.expect(close);
        return inner;
    }

    private List<Syntax> list(List<Syntax> items, String close) {
        if (!lexer.accept(close)) {
            do {
                add(items, expression(0));
            } while (lexer.accept(","));
            lexer.expect(close);
        }
        return items;
    }

    private static void add(List<Syntax> items, Syntax item) {
        if (items.size() > SqlLimits.MAX_ITEMS) {
            throw SqlLimits.exceeded(SqlLimits.MAX_ITEMS, "items in a list");
        }
        items.add(item);
    }

    private static Syntax call(String name, int at, Syntax... arguments) {
        return new Syntax.Call(name, List.of(arguments), at);
    }
}
