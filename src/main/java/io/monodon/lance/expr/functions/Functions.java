package io.monodon.lance.expr.functions;

import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.Types;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import io.monodon.lance.expr.parse.TypeNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// Every operator and function, by name.
public final class Functions {
    static final int MANY = Integer.MAX_VALUE;

    /// Upstream gives these the same type for large strings as for others.
    private static final Set<String> NEVER_LARGE = Set.of("ascii", "left", "right", "substr", "substring", "md5");

    private static final Functions ALL = new Functions();

    private record Definition(int fewest, int most, Function<List<Expr>, Expr> bind) {}

    private final Map<String, Definition> definitions = new HashMap<>();

    private Functions() {
        Logic.define(this);
        Comparisons.define(this);
        Arithmetic.define(this);
        Like.define(this);
        RegexFunctions.define(this);
        StringFunctions.define(this);
        ByteFunctions.define(this);
        MathFunctions.define(this);
        TimeFunctions.define(this);
        StructFunctions.define(this);
        ListFunctions.define(this);
        JsonFunctions.define(this);
        ChunkFunction.define(this);
        binary("arrow_cast", (value, type) -> Casts.cast(value, TypeNames.arrow(constantText(type)), false));
    }

    /// Defines a function under names separated by `|`.
    void define(String names, int fewest, int most, Function<List<Expr>, Expr> bind) {
        for (String name : names.equals("||") ? new String[] {names} : names.split("\\|")) {
            definitions.put(name, new Definition(fewest, most, bind));
        }
    }

    void unary(String names, UnaryOperator<Expr> bind) {
        define(names, 1, 1, arguments -> bind.apply(arguments.getFirst()));
    }

    void binary(String names, BinaryOperator<Expr> bind) {
        define(names, 2, 2, arguments -> bind.apply(arguments.getFirst(), arguments.getLast()));
    }

    /// Defines a function of fixed types that is null wherever an argument is.
    void define(String names, Field result, List<Field> parameters, RowCalls.Body body) {
        define(names, result, parameters, parameters.size(), body);
    }

    /// The same, where the parameters after the `required` ones may be left out.
    void define(String names, Field result, List<Field> parameters, int required, RowCalls.Body body) {
        for (String name : names.split("\\|")) {
            boolean sized = !parameters.isEmpty() && !NEVER_LARGE.contains(name);
            define(name, required, parameters.size(), arguments -> {
                List<Expr> conformed = conform(arguments, parameters);
                return RowCalls.of(name, conformed, sized ? sizedFor(result, arguments.subList(0, 1)) : result, body);
            });
        }
    }

    public static Set<String> names() {
        return ALL.definitions.keySet();
    }

    static Expr bind(String name, List<Expr> arguments) {
        Definition definition = ALL.definitions.get(name);
        if (definition == null) {
            throw ErrorCode.INVALID_INPUT.error(
                    switch (name) {
                        case "embed" ->
                            "'embed' must be the whole expression of a computed column or of a view's column";
                        case "unnest" -> "'unnest' must be the whole expression of a view's column";
                        default -> "The function '" + name + "' is unknown";
                    });
        }
        if (arguments.size() < definition.fewest() || arguments.size() > definition.most()) {
            throw ErrorCode.INVALID_INPUT.error("'" + name + "' cannot take " + arguments.size() + " arguments");
        }
        return fold(definition.bind().apply(arguments));
    }

    /// Computes now what needs no column.
    static Expr fold(Expr expr) {
        if (expr.arguments().isEmpty() || !expr.arguments().stream().allMatch(Expr.Constant.class::isInstance)) {
            return expr;
        }
        var input = new Input(
                1,
                name -> {
                    throw new IllegalStateException(name);
                },
                Cancellation.withoutDeadline());
        expr.arguments().forEach(argument -> input.scratch().allowForConstant(((Expr.Constant) argument).value()));
        return new Expr.Constant(input.values(expr).get(0), expr.type());
    }

    static List<Expr> conform(List<Expr> arguments, List<Field> parameters) {
        return IntStream.range(0, arguments.size())
                .mapToObj(i -> conform(arguments.get(i), parameters.get(i)))
                .toList();
    }

    /// Casts an argument to a parameter's type, if it is of the same kind or an obvious fit.
    public static Expr conform(Expr argument, Field parameter) {
        Kind given = Kind.of(argument.type());
        Kind wanted = Kind.of(parameter);
        if (given == Kind.NULL
                || given == wanted
                || (given.isNumber() && wanted == Kind.REAL)
                || (given == Kind.TEXT && wanted == Kind.BINARY)) {
            return Casts.cast(argument, parameter, false);
        }
        throw wrongType(argument, Fields.describe(parameter));
    }

    static MonodonException wrongType(Expr argument, String wanted) {
        String subject = argument instanceof Expr.Column column
                ? "Column '" + String.join(".", column.path()) + "'"
                : "An argument";
        return ErrorCode.INVALID_INPUT.error(
                subject + " has type " + Fields.describe(argument.type()) + " where " + wanted + " is needed");
    }

    public static String constantText(Expr argument) {
        if (argument instanceof Expr.Constant(String text, Field _)) {
            return text;
        }
        throw wrongType(argument, "a string literal");
    }

    /// Strings made from large strings are large, and their lengths and positions have 64 bits.
    static Field sizedFor(Field result, List<Expr> arguments) {
        if (arguments.stream().noneMatch(argument -> argument.type().getType() instanceof ArrowType.LargeUtf8)) {
            return result;
        }
        return result.equals(Types.TEXT) ? Types.LARGE_TEXT : result.equals(Types.INT) ? Types.BIGINT : result;
    }
}
