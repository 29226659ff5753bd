package io.monodon.tables.iceberg.edit;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.value.ValueWriter;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.iceberg.FromIceberg;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import io.monodon.lance.expr.rules.WriteRestriction;
import io.monodon.tables.iceberg.IcebergTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/// Holds a restricted caller's changes to their rules. Rows are tested a batch at a time, so [#finish] must come before
/// the commit.
final class RuleCheck {
    private static final int BATCH_ROWS = 1_024;

    private final @Nullable WriteRestriction restriction;
    private final List<Types.NestedField> columns;
    private final Execution execution;
    private final Map<Types.NestedField, List<@Nullable Object>> tested = new LinkedHashMap<>();
    private final Set<Types.StructType> updated = new HashSet<>();
    private final Set<Types.StructType> inserted = new HashSet<>();
    private int waiting;

    RuleCheck(IcebergTable table, Execution execution) {
        this.execution = execution;
        restriction = table.rules().forWriting(table.table());
        columns = table.table().schema().columns();
        Expr.columnNames(restriction == null ? null : restriction.rows().filter())
                .forEach(name -> tested.put(table.table().schema().asStruct().field(name), new ArrayList<>()));
    }

    void update(Record values) {
        if (restriction != null && updated.add(values.struct())) {
            restriction.checkUpdate(namesOf(values));
        }
    }

    void insert(Record values) {
        if (restriction != null && inserted.add(values.struct())) {
            restriction.checkInsert(namesOf(values));
            if (columns.stream()
                    .anyMatch(column -> (column.isRequired() || column.writeDefault() != null)
                            && !restriction.rows().shows(column.name()))) {
                throw ErrorCode.FORBIDDEN.error("A new row needs a value in a column that your grant leaves out");
            }
        }
    }

    private static List<String> namesOf(Record values) {
        return values.struct().fields().stream().map(Types.NestedField::name).toList();
    }

    /// Notes a whole row that is touched or produced.
    void row(Record row) {
        if (restriction != null) {
            tested.forEach(
                    (column, values) -> values.add(FromIceberg.value(column.type(), row.getField(column.name()))));
            if (++waiting == BATCH_ROWS) {
                finish();
            }
        }
    }

    void finish() {
        if (restriction == null || waiting == 0) {
            return;
        }
        List<Types.NestedField> read = List.copyOf(tested.keySet());
        List<Field> fields = FromIceberg.schema(read).getFields();
        try (Batch rows = Batches.build(
                fields.size(),
                waiting,
                i -> ValueWriter.vector(
                        fields.get(i), requireNonNull(tested.get(read.get(i))), execution.allocator()))) {
            restriction.checkRows(new Input(waiting, rows::column, execution.cancellation()));
        }
        tested.values().forEach(List::clear);
        waiting = 0;
    }
}
