package io.monodon.lance.expr;

import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Scratch;
import io.monodon.lance.expr.functions.Coercion;
import io.monodon.lance.expr.functions.ColumnNames;
import io.monodon.lance.expr.functions.Instants;
import io.monodon.lance.expr.parse.Literals;
import io.monodon.lance.expr.parse.SqlLimits;
import io.monodon.lance.expr.parse.Syntax;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Gives names their meanings and expressions their types.
final class Binder {
    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "%");
    private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=");

    private final Schema schema;
    private final IdentityHashMap<Expr, Long> weights = new IdentityHashMap<>();
    private final Instants instants = new Instants();
    private final Scratch constants = new Scratch();
    private int depth;
    private int operations;

    Binder(Schema schema) {
        this.schema = schema;
    }

    Expr bind(Syntax syntax) {
        return bindFor(syntax, Types.NULL);
    }

    /// Binds a value that is to be stored in a column.
    Expr bindFor(Syntax syntax, Field column) {
        Expr bound = instants.beside(bind(syntax, true, null), column);
        if (Types.isJson(column)) {
            checkJson(bound);
        }
        weigh(bound);
        return bound;
    }

    /// The arguments of a call that is no function of the engine's.
    List<Expr> bindArguments(Syntax.Call call) {
        List<Expr> arguments = arguments(call, true, null);
        arguments.forEach(this::weigh);
        return arguments;
    }

    /// The operations that evaluating takes. A part can be used twice, so this may far exceed those in the text.
    private long weigh(Expr expr) {
        Long known = expr.arguments().isEmpty() ? Long.valueOf(0) : weights.get(expr);
        if (known != null) {
            return known;
        }
        long weight = 1 + expr.arguments().stream().mapToLong(this::weigh).sum();
        checkOperations(weight);
        weights.put(expr, weight);
        return weight;
    }

    private static void checkOperations(long count) {
        if (count > SqlLimits.MAX_OPERATIONS) {
            throw SqlLimits.exceeded(SqlLimits.MAX_OPERATIONS, "operations");
        }
    }

    /// In Lance, arithmetic on a column and literals has the column's type at the `top` of an expression, and a
    /// 64-bit type further down. `literalType` carries the column's type to those literals.
    private Expr bind(Syntax syntax, boolean top, @Nullable Field literalType) {
        if (++depth > SqlLimits.MAX_DEPTH) {
            throw SqlLimits.exceeded(SqlLimits.MAX_DEPTH, "levels of nesting");
        }
        Expr bound = switch (syntax) {
            case Syntax.Literal(Object value, Field type, int _) -> {
                constants.allowForConstant(value);
                yield narrowed(new Expr.Constant(value, type), literalType);
            }
            case Syntax.Name name -> column(name.path());
            case Syntax.Quoted quoted -> {
                if (ColumnNames.find(schema.getFields(), quoted.text()) == null) {
                    throw ErrorCode.COLUMN_NOT_FOUND.error(
                            ColumnNames.notFound(quoted.text(), schema.getFields())
                                            .getMessage() + ". A string takes single quotes");
                }
                yield column(List.of(quoted.text()));
            }
            case Syntax.Cast cast -> {
                Expr value = bind(cast.value(), false, null);
                if (Types.isJson(cast.type())) {
                    checkJson(value);
                }
                yield located(cast, () -> instants.cast(value, cast.type(), cast.lenient()));
            }
            case Syntax.Call call -> call(call, top, literalType);
        };
        depth--;
        return bound;
    }

    private void checkJson(Expr document) {
        if (document instanceof Expr.Constant(String text, Field _)) {
            constants.checkJson(text);
        }
    }

    private static Expr narrowed(Expr value, @Nullable Field type) {
        return type != null && value instanceof Expr.Constant constant ? Coercion.narrow(constant, type) : value;
    }

    private Expr call(Syntax.Call call, boolean top, @Nullable Field literalType) {
        checkOperations(++operations);
        long held = constants.used();
        List<Expr> given = arguments(call, top, literalType);
        // Literals alone are computed in 64 bits, so that `tiny < 100 + 100` cannot overflow.
        boolean widens = literalType != null
                && Kind.of(literalType) == Kind.INTEGER
                && ARITHMETIC.contains(call.name())
                && given.stream().allMatch(Expr.Constant.class::isInstance);
        List<Expr> arguments = widens
                ? given.stream().map(literal -> narrowed(literal, Types.BIGINT)).toList()
                : given;
        if (call.name().startsWith("json_") && !arguments.isEmpty()) {
            checkJson(arguments.getFirst());
        }
        Expr bound = located(call, () -> instants.call(call.name(), arguments));
        if (bound instanceof Expr.Constant constant) {
            constants.releaseTo(held);
            long bytes = Scratch.sizeOf(constant.value());
            constants.checkValue(bytes);
            constants.add(bytes);
        }
        return widens ? narrowed(bound, literalType) : bound;
    }

    private List<Expr> arguments(Syntax.Call call, boolean top, @Nullable Field literalType) {
        List<Syntax> arguments = call.arguments().stream().map(this::named).toList();
        boolean binary = ARITHMETIC.contains(call.name()) || COMPARISONS.contains(call.name());
        Field passed = binary ? literalType : null;
        if (top && (binary || call.name().equals("in")) && arguments.getFirst() instanceof Syntax.Name name) {
            passed = column(name.path()).type();
        } else if (top
                && binary
                && arguments.getFirst() instanceof Syntax.Literal
                && arguments.getLast() instanceof Syntax.Name name) {
            passed = column(name.path()).type();
        }
        boolean staysTop = top && (call.name().equals("and") || call.name().equals("or"));
        var bound = new Expr[arguments.size()];
        boolean quotes = false;
        for (int i = 0; i < bound.length; i++) {
            if (arguments.get(i) instanceof Syntax.Quoted) {
                quotes = true;
            } else {
                bound[i] = bind(arguments.get(i), staysTop, passed);
            }
        }
        boolean besideColumn = quotes && Stream.of(bound).anyMatch(other -> other != null && readsColumn(other));
        for (int i = 0; i < bound.length; i++) {
            if (arguments.get(i) instanceof Syntax.Quoted quoted) {
                bound[i] = bind(besideColumn ? asString(quoted) : quoted, false, null);
            }
        }
        return List.of(bound);
    }

    /// Double quotes around exactly a column's name mean that column, wherever they stand.
    private Syntax named(Syntax syntax) {
        return syntax instanceof Syntax.Quoted quoted && ColumnNames.hasExactly(schema.getFields(), quoted.text())
                ? quoted.asName()
                : syntax;
    }

    private boolean readsColumn(Expr expr) {
        weigh(expr);
        return !expr.columns().isEmpty();
    }

    private Syntax asString(Syntax.Quoted quoted) {
        Field similar = ColumnNames.find(schema.getFields(), quoted.text());
        if (similar != null) {
            throw Syntax.invalid(
                    "\"%s\" could be the column `%s` or the string '%1$s'; write one of those"
                            .formatted(quoted.text(), similar.getName()),
                    quoted.position());
        }
        return Literals.text(quoted.text(), quoted.position());
    }

    private static Expr located(Syntax syntax, Supplier<Expr> bind) {
        try {
            return bind.get();
        } catch (MonodonException e) {
            throw e.code() == ErrorCode.INVALID_INPUT ? Syntax.invalid(e.getMessage() + ",", syntax.position()) : e;
        }
    }

    Expr.Column column(List<String> path) {
        Field field = ColumnNames.find(schema.getFields(), path.getFirst());
        int used = 1;
        // A name may itself hold dots, as the `source.id` of a merge does.
        while (field == null && used < path.size()) {
            field = ColumnNames.find(schema.getFields(), String.join(".", path.subList(0, ++used)));
        }
        if (field == null) {
            throw ColumnNames.notFound(String.join(".", path), schema.getFields());
        }
        var column = new Expr.Column(field);
        for (String name : path.subList(used, path.size())) {
            column = ColumnNames.member(column, name);
        }
        return column;
    }
}
