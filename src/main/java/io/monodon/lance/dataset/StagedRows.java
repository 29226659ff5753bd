package io.monodon.lance.dataset;

import io.monodon.arrow.BatchStream;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.Rollback;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TransactionProto.Append;
import io.monodon.lance.proto.TransactionProto.Overwrite;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.Manifest;
import io.monodon.lance.table.NewRows;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFiles;
import io.monodon.storage.ObjectStore;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// Rows that are in data files but in no version yet.
public record StagedRows(LanceSchema schema, FileVersion fileVersion, List<Fragment> fragments) {
    /// Writes rows that have been fitted to the schema. The caller still closes them.
    static StagedRows write(
            TableFiles files, LanceSchema schema, FileVersion version, BatchStream rows, Execution execution) {
        try (var writer = new FragmentWriter(files, schema, version, execution.allocator())) {
            return new StagedRows(schema, version, writer.writeAll(rows, execution.cancellation()));
        }
    }

    public long rowCount() {
        return fragments.stream().mapToLong(Fragment::getPhysicalRows).sum();
    }

    /// The operation that makes these rows the whole table.
    public Overwrite asOverwrite() {
        return Overwrite.newBuilder()
                .addAllFragments(fragments)
                .addAllFields(schema.storedFields())
                .putAllSchemaMetadata(LanceSchema.toBytes(schema.metadata()))
                .build();
    }

    /// Whether they can join a version, or take the place of its rows.
    boolean fit(Manifest table, boolean overwrite) {
        return fileVersion == table.fileVersion() && (overwrite || NewRows.fit(schema, table.schema()));
    }

    Transaction.Builder operation(boolean overwrite) {
        return overwrite
                ? Transaction.newBuilder().setOverwrite(asOverwrite())
                : Transaction.newBuilder().setAppend(Append.newBuilder().addAllFragments(fragments));
    }

    /// The change that adds them to a version, or puts them in place of its rows.
    public Optional<Change> onto(Snapshot read, boolean overwrite) {
        checkPresent(read.files());
        if (!fit(read.manifest(), overwrite)) {
            throw ErrorCode.CONFLICT.error(
                    "The table's schema or file version changed during the upload; no rows were added");
        }
        return Change.of(operation(overwrite));
    }

    /// A branch that is deleted takes these files along, and another may since have been given its name.
    void checkPresent(TableFiles files) {
        ObjectStore data = files.store().child(TableFiles.DATA);
        if (files.branch() != null
                && fragments.stream()
                        .anyMatch(fragment ->
                                data.stat(fragment.getFiles(0).getPath()).isEmpty())) {
            throw ErrorCode.BRANCH_NOT_FOUND.error(
                    "Branch '" + files.branch() + "' was deleted during the upload; no rows were added");
        }
    }

    /// Runs a commit of these rows, and deletes their files if it is certain not to have applied.
    Snapshot committing(TableFiles files, Supplier<Snapshot> commit) {
        return Rollback.committing(commit, () -> FragmentWriter.discard(files, fragments));
    }
}
