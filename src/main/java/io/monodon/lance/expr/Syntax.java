package io.monodon.lance.expr;

import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;

/// A parsed expression, before names have meanings. Positions count characters from 0.
sealed interface Syntax {
    int position();

    record Literal(Expr.Constant constant, int position) implements Syntax {}

    record Name(List<String> path, int position) implements Syntax {}

    /// Text in double quotes, which is a column if one has that name.
    record Quoted(String text, int position) implements Syntax {
        Name asName() {
            return new Name(List.of(text), position);
        }
    }

    /// A function or an operator, by its name in lower case.
    record Call(String name, List<Syntax> arguments, int position) implements Syntax {}

    /// A lenient cast gives null where a strict one fails.
    record Cast(Syntax value, Field type, boolean lenient, int position) implements Syntax {}
}
