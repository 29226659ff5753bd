package io.monodon.lance.expr;

import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.functions.ColumnNames;
import io.monodon.lance.expr.functions.Functions;
import io.monodon.lance.expr.parse.Parser;
import io.monodon.lance.expr.parse.Syntax;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// What defines a derived column: an expression, or the embedding of one. Its rows are computed at different times,
/// so it may not depend on the time.
///
/// @param model the model that embeds `value`, if the whole is a call of `embed`
public record Formula(Expr value, @Nullable String model) {
    private static final Set<String> CHANGING =
            Set.of("now", "current_timestamp", "current_date", "current_time", "today", "random", "uuid");

    public static Formula of(String sql, Schema columns) {
        if (ColumnNames.hasExactly(columns.getFields(), sql)
                || !(checkSteady(sql) instanceof Syntax.Call call && call.name().equals("embed"))) {
            return new Formula(Sql.value(sql, columns), null);
        }
        List<Expr> arguments = new Binder(columns).bindArguments(call);
        if (arguments.size() != 2) {
            throw ErrorCode.INVALID_INPUT.error("'embed' takes a text and a model's name, as in embed(body, 'minilm')");
        }
        return new Formula(
                Functions.conform(arguments.getFirst(), Types.TEXT), Functions.constantText(arguments.getLast()));
    }

    /// A boolean expression that does not depend on the time.
    public static Expr filter(String sql, Schema columns) {
        checkSteady(sql);
        return Sql.filter(sql, columns);
    }

    /// Parses an expression, and fails if it can have another value the next time.
    public static Syntax checkSteady(String sql) {
        Syntax whole = Parser.parse(sql);
        Syntax.Call call = changingCall(whole);
        if (call != null) {
            throw Syntax.invalid(
                    "Derived data and epochs cannot use '" + call.name() + "', whose value changes,", call.position());
        }
        return whole;
    }

    public static boolean isSteady(String sql) {
        return changingCall(Parser.parse(sql)) == null;
    }

    private static Syntax.@Nullable Call changingCall(Syntax whole) {
        var pending = new ArrayDeque<>(List.of(whole));
        // A part can be used twice, as in BETWEEN.
        Set<Syntax> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        while (!pending.isEmpty()) {
            switch (pending.pop()) {
                case Syntax.Call call
                when CHANGING.contains(call.name()) -> {
                    return call;
                }
                case Syntax.Call call ->
                    call.arguments().stream().filter(seen::add).forEach(pending::add);
                case Syntax.Cast cast -> pending.add(cast.value());
                case Syntax.Literal _, Syntax.Name _, Syntax.Quoted _ -> {}
            }
        }
        return null;
    }

    /// The top-level columns that it reads.
    public List<String> inputs() {
        return Expr.columnNames(value).distinct().toList();
    }
}
