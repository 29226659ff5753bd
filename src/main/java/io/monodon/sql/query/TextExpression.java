package io.monodon.sql.query;

import io.monodon.arrow.Fields;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.value.Types;
import io.monodon.base.Execution;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import io.monodon.sql.pool.ServerFunction;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// A function that Lance's dialect has, as an expression over the column `text`.
record TextExpression(Expr value) implements ServerFunction {
    private static final Field TEXT = Fields.named(Types.LARGE_TEXT, "text");

    static TextExpression of(String sql) {
        return new TextExpression(Sql.value(sql, new Schema(List.of(TEXT))));
    }

    @Override
    public Field result() {
        return value.type();
    }

    @Override
    public FieldVector apply(List<byte @Nullable []> arguments, Execution execution) {
        try (FieldVector texts = Vectors.bytes(TEXT, arguments, execution.allocator())) {
            return new Input(arguments.size(), _ -> texts, execution.cancellation())
                    .vector(value, result(), execution.allocator());
        }
    }
}
