package io.monodon.sql.write;

import io.monodon.access.Permit;
import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.base.Execution;
import io.monodon.catalog.ByteQuotas;
import io.monodon.catalog.Turns;
import io.monodon.iceberg.FromIceberg;
import io.monodon.iceberg.ToIceberg;
import io.monodon.lance.schema.Conform;
import io.monodon.sql.query.Plan;
import io.monodon.sql.query.Session;
import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.iceberg.IcebergTables;
import io.monodon.tables.iceberg.edit.CopyOnWrite;
import io.monodon.tables.iceberg.edit.RowChange;
import jakarta.inject.Singleton;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;

/// Applies statements to the main branch of an Iceberg table.
@Singleton
record IcebergWrites(IcebergTables tables, Turns turns, ByteQuotas quotas) {
    long insert(Permit permit, Insert insert, Consumer<Plan> copies, Session session) {
        IcebergTable table = tables.open(permit);
        Execution execution = session.execution();
        TargetColumns columns = TargetColumns.of(table);
        Plan plan = session.plan(insert.query(columns, session));
        BatchStream rows = plan.rows();
        var schema = new Schema(rows.schema().getFields().stream()
                .map(field -> columns.named(field.getName()).field())
                .toList());
        try (BatchStream fitted = Conform.to(schema, rows, execution.allocator())) {
            copies.accept(plan);
            return append(table, quotas.watch(permit, fitted), execution);
        }
    }

    /// Commits rows whose columns have the names of the table's, and types that [ToIceberg] makes those of.
    static long append(IcebergTable table, BatchStream rows, Execution execution) {
        Iterator<RowChange> changes = inBatches(batch -> {
            try (Batch next = rows.next()) {
                if (next != null) {
                    records(table, rows.schema(), next, execution).forEach(row -> batch.add(new RowChange.Insert(row)));
                }
                return next != null;
            }
        });
        return new CopyOnWrite(table, changes, execution).commit(false);
    }

    /// This server's statements take turns, since each would make the other's work conflict.
    long change(Permit permit, RowStatement statement, Consumer<Plan> copies, Session session) {
        Execution execution = session.execution();
        return turns.take(permit.entry().id(), execution.cancellation(), () -> {
            IcebergTable table = tables.open(permit);
            ChangeQuery query = statement.query().apply(TargetColumns.of(table));
            Plan plan = session.plan(query.sql());
            Snapshot read = table.table().currentSnapshot();
            RowWrites.checkRead(plan, permit, read == null ? 0 : read.snapshotId());
            try (var changes = new Changes(
                    query, query.setsValues() ? quotas.watch(permit, plan.rows()) : plan.rows(), execution)) {
                if (query.setsValues()) {
                    copies.accept(plan);
                }
                Iterator<RowChange> each = inBatches(batch -> {
                    var byRow = new TreeMap<Integer, RowChange>();
                    boolean more = changes.next(part -> convert(part, table, byRow, execution));
                    // The commit's own check passes whatever leaves fewer rows.
                    if (!byRow.values().stream().allMatch(RowChange.Delete.class::isInstance)) {
                        quotas.checkGrowth(permit, 0);
                    }
                    batch.addAll(byRow.values());
                    return more;
                });
                return new CopyOnWrite(table, each, execution).commit(true);
            }
        });
    }

    private static void convert(
            Changes.Part part, IcebergTable table, Map<Integer, RowChange> byRow, Execution execution) {
        Iterator<Record> values =
                records(table, part.schema(), part.values(), execution).iterator();
        for (int row : part.rows()) {
            if (part.verb() == ChangeQuery.Verb.INSERT) {
                byRow.put(row, new RowChange.Insert(values.next()));
                continue;
            }
            String file = part.places().getFirst().text(row);
            long position = part.places().getLast().integer(row);
            byRow.put(
                    row,
                    part.verb() == ChangeQuery.Verb.DELETE
                            ? new RowChange.Delete(file, position)
                            : new RowChange.Update(file, position, values.next()));
        }
    }

    private static List<Record> records(IcebergTable table, Schema schema, Batch values, Execution execution) {
        List<Types.NestedField> fields = schema.getFields().stream()
                .map(field -> table.table().schema().asStruct().field(field.getName()))
                .toList();
        fields.forEach(FromIceberg::checkWritable);
        var records = new ArrayList<Record>();
        new ToIceberg(false).forEach(schema, values, Types.StructType.of(fields), execution, records::add);
        return records;
    }

    /// @param fill adds the next batch's changes, and says whether there was one
    private static Iterator<RowChange> inBatches(Predicate<Queue<RowChange>> fill) {
        var batch = new ArrayDeque<RowChange>();
        return new Iterator<>() {
            private boolean more = true;

            @Override
            public boolean hasNext() {
                while (batch.isEmpty() && more) {
                    more = fill.test(batch);
                }
                return !batch.isEmpty();
            }

            @Override
            public RowChange next() {
                var _ = hasNext();
                return batch.remove();
            }
        };
    }
}
