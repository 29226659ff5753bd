package io.monodon.lance.table;

import io.monodon.base.Cancellation;
import io.monodon.lance.batch.Batch;
import io.monodon.lance.batch.BatchStream;
import io.monodon.lance.batch.Batches;
import io.monodon.lance.batch.LanceSchema;
import io.monodon.lance.file.FileVersion;
import io.monodon.lance.proto.TableProto.Fragment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/// Writes rows as new fragments, which get their ids from the commit. Closing it before [#finish] deletes its files.
public final class FragmentWriter implements AutoCloseable {
    /// A fragment ends with the batch that reaches either size.
    public static final int FULL_ROWS = 1 << 20;
    public static final long FULL_BYTES = 4L << 30;

    private final TableFiles files;
    private final LanceSchema schema;
    private final FileVersion version;
    private final BufferAllocator allocator;
    private final List<Fragment> written = new ArrayList<>();
    private @Nullable Open open;

    public FragmentWriter(TableFiles files, LanceSchema schema, FileVersion version, BufferAllocator allocator) {
        this.files = files;
        this.schema = schema;
        this.version = version;
        this.allocator = allocator;
    }

    /// Writes in a snapshot's schema and file version.
    public FragmentWriter(Snapshot snapshot, BufferAllocator allocator) {
        this(snapshot.files(), snapshot.schema(), snapshot.manifest().fileVersion(), allocator);
    }

    /// Writes all of a stream as new rows. The caller still closes it.
    public List<Fragment> writeAll(BatchStream rows, Cancellation cancellation) {
        try (BatchStream ahead = Batches.readAhead(Batches.stream(rows.schema(), rows::next, () -> {}))) {
            Batches.forEach(ahead, batch -> {
                cancellation.check();
                write(batch, null);
            });
        }
        return finish();
    }

    /// Borrows a batch of rows that keep this lineage, or of new rows if it is null. The commit numbers the rows at a
    /// fragment's end, so moved rows after new ones start another fragment.
    public void write(Batch batch, @Nullable Lineage lineage) {
        if (batch.rowCount() == 0) {
            return;
        }
        if (open != null && !open.accepts(lineage)) {
            endFragment();
        }
        if (open == null) {
            open = new Open(
                    new DataFileWriter(files, schema, version, allocator),
                    Runs.ofIds(),
                    Runs.ofVersions(),
                    Runs.ofVersions());
        }
        open.file().write(batch);
        if (lineage != null) {
            open.ids().addEach(lineage.rowIds());
            open.createdAt().addEach(lineage.createdAt());
            open.updatedAt().addEach(Objects.requireNonNullElse(lineage.updatedAt(), new long[0]));
        }
    }

    /// Hands the fragments over to the caller.
    public List<Fragment> finish() {
        endFragment();
        List<Fragment> fragments = List.copyOf(written);
        written.clear();
        return fragments;
    }

    private void endFragment() {
        if (open == null) {
            return;
        }
        Open ended = open;
        open = null;
        try (DataFileWriter file = ended.file()) {
            Fragment.Builder fragment =
                    Fragment.newBuilder().addFiles(file.finish()).setPhysicalRows(file.rowCount());
            if (ended.ids().rowCount() > 0) {
                fragment.setRowIds(RunCodec.encodeIds(ended.ids().build()))
                        .setCreatedAt(RunCodec.encodeVersions(ended.createdAt().build()))
                        .setUpdatedAt(RunCodec.encodeVersions(ended.updatedAt().build()));
            }
            written.add(fragment.build());
        }
    }

    @Override
    public void close() {
        if (open != null) {
            open.file().close();
        }
        discard(files, written);
    }

    /// Deletes the files of new fragments that are certain not to be committed.
    public static void discard(TableFiles files, List<Fragment> fragments) {
        fragments.forEach(fragment -> fragment.getFilesList().forEach(file -> DataFileWriter.discard(files, file)));
    }

    private record Open(DataFileWriter file, Runs.Builder ids, Runs.Builder createdAt, Runs.Builder updatedAt) {
        boolean accepts(@Nullable Lineage lineage) {
            boolean follows =
                    lineage == null || (lineage.updatedAt() == null ? ids : updatedAt).rowCount() == file.rowCount();
            return follows && file.rowCount() < FULL_ROWS && file.bytesWritten() < FULL_BYTES;
        }
    }
}
