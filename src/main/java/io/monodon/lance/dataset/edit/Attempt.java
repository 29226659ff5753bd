package io.monodon.lance.dataset.edit;

import io.monodon.base.Execution;
import io.monodon.base.Rollback;
import io.monodon.lance.dataset.Change;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.expr.rules.WriteRestriction;
import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.query.VisibleRows;
import io.monodon.lance.table.DataFileWriter;
import io.monodon.lance.table.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/// One try at an operation that writes data files from the version it read.
final class Attempt {
    private final List<DataFile> files = new ArrayList<>();
    private long inserted;
    private long updated;
    private long deleted;
    private int number;
    private @Nullable WriteRestriction restriction;

    /// Commits what `plan` gives, trying again as [Dataset#change] does. The files of a try that is certain not to
    /// have applied are deleted. Under row rules, `plan` is given only what those leave of the version.
    static ChangedRows commit(Dataset dataset, Execution execution, BiFunction<Snapshot, Attempt, Change> plan) {
        var attempt = new Attempt();
        try (var rollback = new Rollback(() -> attempt.discard(dataset))) {
            Snapshot made = dataset.change(execution.cancellation(), rollback, read -> {
                attempt.discard(dataset);
                attempt.number++;
                WriteRestriction restriction = dataset.restrictionOf(read);
                attempt.restriction = restriction;
                return Optional.of(plan.apply(
                        restriction == null ? read : VisibleRows.of(read, restriction.rows(), execution), attempt));
            });
            return new ChangedRows(made, attempt.inserted, attempt.updated, attempt.deleted, attempt.number);
        }
    }

    /// Null if the caller may write all of the version.
    @Nullable
    WriteRestriction restriction() {
        return restriction;
    }

    synchronized DataFile wrote(DataFile file) {
        files.add(file);
        return file;
    }

    void counted(long insertedRows, long updatedRows, long deletedRows) {
        inserted = insertedRows;
        updated = updatedRows;
        deleted = deletedRows;
    }

    void discard(Dataset dataset) {
        files.forEach(file -> DataFileWriter.discard(dataset.files(), file));
        files.clear();
    }
}
