package io.monodon.lance.dataset;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.Execution;
import io.monodon.lance.expr.eval.Input;
import io.monodon.lance.expr.rules.WriteRestriction;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.Conform;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.Manifest;
import io.monodon.lance.table.TableFiles;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// An upload that is fitted to its table, with its start in memory. If that is all of it, it can share a data file.
final class HeldUpload implements AutoCloseable {
    private static final long MOST_BYTES = 64 << 10;
    private static final int MOST_BATCHES = 64;

    private final LanceSchema schema;
    private final FileVersion version;
    private final Execution execution;
    private final BatchStream rest;
    private final Queue<Batch> start = new ArrayDeque<>();
    private boolean whole;

    /// The caller still closes the upload.
    HeldUpload(Manifest table, @Nullable WriteRestriction restriction, BatchStream upload, Execution execution) {
        schema = table.schema();
        version = table.fileVersion();
        this.execution = execution;
        if (restriction != null) {
            restriction.checkInsert(
                    upload.schema().getFields().stream().map(Field::getName).toList());
        }
        BatchStream fitted = Conform.to(schema, ComputedValues.refuse(schema, upload), execution.allocator());
        rest = restriction == null ? fitted : Batches.map(fitted, fitted.schema(), rows -> checked(rows, restriction));
    }

    private Batch checked(Batch rows, WriteRestriction restriction) {
        restriction.checkRows(new Input(rows.rowCount(), rows::column, execution.cancellation()));
        return Batches.slice(rows, 0, rows.rowCount(), execution.allocator());
    }

    /// Reads the start, and says whether that is all. Blobs are never held, since one may refer only to what its own
    /// writer can reach.
    boolean holdAll() {
        if (schema.flatten().anyMatch(Blobs::isBlob)) {
            return false;
        }
        for (long bytes = 0; !whole && bytes <= MOST_BYTES && start.size() < MOST_BATCHES; ) {
            execution.cancellation().check();
            Batch batch = rest.next();
            whole = batch == null;
            if (batch != null) {
                start.add(batch);
                bytes += batch.byteSize();
            }
        }
        return whole;
    }

    /// Of those that are held.
    long rowCount() {
        return start.stream().mapToLong(Batch::rowCount).sum();
    }

    boolean isLike(HeldUpload other) {
        return version == other.version && schema.equals(other.schema);
    }

    /// Writes all of the upload, however large.
    StagedRows write(TableFiles files) {
        BatchStream rows =
                Batches.stream(rest.schema(), () -> start.isEmpty() && !whole ? rest.next() : start.poll(), () -> {});
        return StagedRows.write(files, schema, version, rows, execution);
    }

    /// Writes uploads that are alike and held whole. They stay as they are, so a failure loses none.
    static StagedRows writeTogether(TableFiles files, List<HeldUpload> all) {
        HeldUpload first = all.getFirst();
        try (var writer = new FragmentWriter(files, first.schema, first.version, first.execution.allocator())) {
            all.forEach(rows -> rows.start.forEach(batch -> writer.write(batch, null)));
            return new StagedRows(first.schema, first.version, writer.finish());
        }
    }

    @Override
    public void close() {
        start.forEach(Batch::close);
        start.clear();
    }
}
