package io.monodon.lance.dataset.edit;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.Change;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TransactionProto.CreateIndex;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.proto.TransactionProto.Update;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.DeletionFiles;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.TableFragment;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The files and the one transaction by which a table takes columns and rows that the caller has worked out. Columns
/// come first. Rows are named by their addresses, and are borrowed whole, with their computed values.
public final class MergeDraft {
    private final Dataset dataset;
    private final Execution execution;
    private final Attempt attempt = new Attempt();
    private final Transaction.Builder transaction = Transaction.newBuilder();
    private Snapshot table;
    private @Nullable RowEdits edits;
    private List<Fragment> changed = List.of();

    public MergeDraft(Dataset dataset, Snapshot read, Execution execution) {
        this.dataset = dataset;
        this.execution = execution;
        table = read;
    }

    /// With the added columns.
    public Schema schema() {
        return table.schema().toArrow();
    }

    /// @param filled those of the columns that are not null in every row
    /// @param values gives those for each place in a fragment
    public void addColumns(List<Field> columns, List<String> filled, Function<TableFragment, BatchStream> values) {
        Snapshot read = table;
        List<LanceField> added = AddColumns.number(read, columns);
        transaction.mergeFrom(ColumnFiles.merge(
                        read,
                        AddColumns.with(read, added),
                        added.stream()
                                .filter(field -> filled.contains(field.name()))
                                .toList(),
                        values,
                        attempt,
                        execution)
                .transaction());
        table = dataset.commits().preview(read, transaction.build());
    }

    private RowEdits edits() {
        execution.cancellation().check();
        edits = edits == null ? new RowEdits(table, attempt, execution) : edits;
        return edits;
    }

    public void replace(long[] addresses, Batch rows) {
        edits().move(addresses, rows);
    }

    public void insert(Batch rows) {
        edits().insert(rows);
    }

    public void delete(long[] addresses) {
        edits().delete(addresses);
    }

    /// @param config is set in the same version
    /// @param exact whether it holds only for the version that was read, and may follow no other
    public Change finish(Map<String, String> config, boolean exact) {
        Set<String> all = schema().getFields().stream().map(Field::getName).collect(Collectors.toSet());
        Update rows = edits().asUpdate(all, true).transaction().getUpdate();
        changed = rows.getChangedList();
        // Other writers know that new columns spoil their work only if the operation is a merge.
        if (transaction.hasMerge()) {
            transaction.setWithRows(rows);
        } else {
            transaction.setUpdate(rows);
        }
        if (exact || transaction.hasMerge()) {
            transaction.setWithIndexes(CreateIndex.getDefaultInstance());
        }
        return new Change(transaction.putAllWithConfig(config).build(), true);
    }

    /// Deletes what it has written, which is certain not to be committed.
    public void discard() {
        if (edits != null) {
            edits.close();
        }
        attempt.discard(dataset);
        changed.stream()
                .filter(DeletionFiles::hasFile)
                .forEach(fragment -> dataset.files()
                        .store()
                        .delete(TableFiles.DELETIONS + "/"
                                + DeletionFiles.name(fragment.getId(), fragment.getDeletions())));
    }
}
