package io.monodon.lance.query;

import io.monodon.arrow.Fields;
import io.monodon.arrow.Layout;
import io.monodon.arrow.Slots;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.table.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/// The row whose neighbours a search is for.
///
/// @param vectors its vector, or those of its multivector
public record ExampleRow(long rowId, String column, List<float[]> vectors) {
    /// The one row that a filter keeps.
    ///
    /// @param column null for the table's only vector column
    public static ExampleRow find(Snapshot snapshot, String filter, @Nullable String column, Execution execution) {
        VectorColumn source = VectorColumn.find(snapshot.schema().toArrow(), column);
        Expr rowId = Sql.column(SystemColumns.ROW_ID, SystemColumns.with(snapshot));
        var found = new ArrayList<ExampleRow>();
        try (RowSource rows = new Limit(Queries.where(snapshot, filter, execution), 0, 2);
                var lookups = new Lookups(rows::next, List.of(rowId, source.column()), snapshot, execution)) {
            lookups.forEach(lookup -> {
                try (FieldVector vectors = lookup.input()
                        .vector(
                                source.column(),
                                Fields.withNullability(source.column().type(), true),
                                execution.allocator())) {
                    var ids = new Slots(lookup.column(SystemColumns.ROW_ID));
                    for (int row = 0; row < lookup.size(); row++) {
                        found.add(new ExampleRow(
                                ids.integer(row),
                                Sql.quote(source.column().path()),
                                vectorsAt(new Slots(vectors), row).toList()));
                    }
                }
            });
        }
        if (found.size() != 1) {
            throw ErrorCode.INVALID_INPUT.error(
                    "The example must be one row, but its filter keeps " + (found.isEmpty() ? "none" : "several"));
        }
        if (found.getFirst().vectors.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("The example row has no vector in column '" + source.name() + "'");
        }
        return found.getFirst();
    }

    private static Stream<float[]> vectorsAt(Slots column, int row) {
        if (column.isNull(row)) {
            return Stream.empty();
        }
        Slots items = column.children().getFirst();
        int start = (int) column.start(row);
        if (column.layout() == Layout.LIST) {
            return IntStream.range(start, (int) column.start(row + 1)).boxed().flatMap(each -> vectorsAt(items, each));
        }
        var vector = new float[column.width()];
        for (int i = 0; i < vector.length; i++) {
            vector[i] = items.type() instanceof ArrowType.Int
                    ? (float) items.integer(start + i)
                    : (float) items.real(start + i);
        }
        return Stream.of(vector);
    }
}
