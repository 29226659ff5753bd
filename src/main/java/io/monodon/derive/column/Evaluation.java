package io.monodon.derive.column;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Bits;
import io.monodon.arrow.Fields;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;

/// Evaluates expressions so that a row that fails becomes null, and spoils no other.
public final class Evaluation {
    private Evaluation() {}

    /// `rows` has the columns that the expression reads, under their names.
    public static FieldVector values(
            Expr expr, String name, Batch rows, RowFailures.Sink failures, Execution execution) {
        Field field = Fields.withNullability(Fields.named(expr.type(), name), true);
        try {
            return new Input(rows.rowCount(), rows::column, execution.cancellation())
                    .vector(expr, field, execution.allocator());
        } catch (MonodonException e) {
            e.rethrowUnless(ErrorCode.INVALID_INPUT, ErrorCode.LIMIT_EXCEEDED);
            if (rows.rowCount() <= 1) {
                failures.add(0, e.getMessage());
                return Vectors.nulls(field, rows.rowCount(), execution.allocator());
            }
        }
        int half = rows.rowCount() / 2;
        try (Batch halves = Batches.build(2, 0, side -> {
            int start = side * half;
            try (Batch part =
                    Batches.slice(rows, start, side == 0 ? half : rows.rowCount() - half, execution.allocator())) {
                return values(expr, name, part, (row, message) -> failures.add(start + row, message), execution);
            }
        })) {
            return Vectors.concat(halves.columns(), execution.allocator());
        }
    }

    /// The rows for which a filter is true.
    public static int[] matches(Expr filter, Batch rows, RowFailures.Sink failures, Execution execution) {
        try (FieldVector vector = values(filter, "", rows, failures, execution)) {
            var truths = new Slots(vector);
            return IntStream.range(0, rows.rowCount())
                    .filter(row -> !truths.isNull(row) && Bits.get(truths.data(), row))
                    .toArray();
        }
    }
}
