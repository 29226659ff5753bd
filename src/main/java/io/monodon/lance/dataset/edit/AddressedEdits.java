package io.monodon.lance.dataset.edit;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.Snapshot;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;

/// Deletes, updates and inserts that the caller has worked out, in one version. Rows are named by their addresses, each
/// at most once. Values come in the table's own types, and are borrowed.
public final class AddressedEdits {
    private final Snapshot read;
    private final RowEdits edits;
    private final Execution execution;
    private final Set<String> written = new HashSet<>();
    private boolean writesRows;
    private boolean inserts;

    private AddressedEdits(Snapshot read, RowEdits edits, Execution execution) {
        this.read = read;
        this.edits = edits;
        this.execution = execution;
    }

    /// @param plan makes the edits for a version, and again for a later one if another process spoils them
    public static ChangedRows run(Dataset dataset, Execution execution, BiConsumer<Snapshot, AddressedEdits> plan) {
        return Attempt.commit(dataset, execution, (read, attempt) -> {
            try (var edits = new RowEdits(read, attempt, execution)) {
                var made = new AddressedEdits(read.whole(), edits, execution);
                plan.accept(read, made);
                return made.writesRows
                        ? edits.asUpdate(made.written, made.inserts)
                        : edits.asDelete("rows chosen by SQL");
            }
        });
    }

    public void delete(long[] addresses) {
        edits.delete(addresses);
    }

    /// Sets some columns. The others are copied as they are stored.
    public void update(long[] addresses, Batch values) {
        var _ = note(values);
        edits.set(addresses, values);
    }

    /// Adds rows, which are null in the columns that they lack. The caller may have looked for others like them, so
    /// any row that is committed meanwhile means another try.
    public void insert(Batch values) {
        inserts = true;
        Set<String> names = note(values);
        edits.checkInsert(names);
        for (ComputedColumn column : ComputedColumn.of(read.schema())) {
            if (names.contains(column.name()) && values.column(column.name()).getNullCount() < values.rowCount()) {
                throw column.notWritable();
            }
        }
        List<Field> fields = read.schema().toArrow().getFields();
        try (Batch rows = Batches.build(
                fields.size(),
                values.rowCount(),
                i -> names.contains(fields.get(i).getName())
                        ? Vectors.share(values.column(fields.get(i).getName()), fields.get(i), execution.allocator())
                        : Vectors.nulls(fields.get(i), values.rowCount(), execution.allocator()))) {
            edits.insert(rows);
        }
    }

    private Set<String> note(Batch values) {
        Set<String> names = values.columns().stream().map(FieldVector::getName).collect(Collectors.toSet());
        written.addAll(names);
        writesRows = true;
        return names;
    }
}
