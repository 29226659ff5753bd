package io.monodon.lance.expr.parse;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// A parsed expression, before names have meanings. Positions count characters from 0.
public sealed interface Syntax {
    int position();

    record Literal(@Nullable Object value, Field type, int position) implements Syntax {}

    record Name(List<String> path, int position) implements Syntax {}

    /// Text in double quotes, which is a column if one has that name.
    public record Quoted(String text, int position) implements Syntax {
        public Name asName() {
            return new Name(List.of(text), position);
        }
    }

    /// A function or an operator, by its name in lower case.
    record Call(String name, List<Syntax> arguments, int position) implements Syntax {}

    /// A lenient cast gives null where a strict one fails.
    record Cast(Syntax value, Field type, boolean lenient, int position) implements Syntax {}

    static MonodonException invalid(String problem, int position) {
        return ErrorCode.INVALID_INPUT.error(problem + " at position " + (position + 1) + " of the expression");
    }
}
