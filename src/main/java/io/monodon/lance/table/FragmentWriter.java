package io.monodon.lance.table;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.Cancellation;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.rowids.RunCodec;
import io.monodon.lance.table.rowids.Runs;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/// Writes rows as new fragments, which get their ids from the commit. Closing it before [#finish] deletes its files.
public final class FragmentWriter implements AutoCloseable {
    /// A fragment ends with the batch that reaches either size, or sooner for the sake of its [DictionaryKeys].
    public static final int FULL_ROWS = 1 << 20;
    public static final long FULL_BYTES = 4L << 30;

    /// So many runs of row versions take no more than their bounds would.
    private static final int FEW_RUNS = 4;

    private final TableFiles files;
    private final LanceSchema schema;
    private final FileVersion version;
    private final BufferAllocator allocator;
    private final List<Fragment> written = new ArrayList<>();
    private DictionaryKeys keys;
    private long versionRoom;
    private long blankRows;
    private @Nullable Open open;

    public FragmentWriter(TableFiles files, LanceSchema schema, FileVersion version, BufferAllocator allocator) {
        this.files = files;
        this.schema = schema;
        this.version = version;
        this.allocator = allocator;
        keys = new DictionaryKeys(schema);
    }

    /// Writes in a snapshot's schema and file version.
    public FragmentWriter(Snapshot snapshot, BufferAllocator allocator) {
        this(snapshot.files(), snapshot.schema(), snapshot.manifest().fileVersion(), allocator);
        versionRoom = RowVersions.room(snapshot.manifest());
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
        for (int start = 0; start < batch.rowCount(); ) {
            if (open != null && !open.accepts(lineage)) {
                endFragment();
            }
            // One row alone is never split, whatever it holds.
            int end = Math.max(keys.addWhileFitting(batch, start), open == null ? start + 1 : start);
            if (end - start == batch.rowCount()) {
                append(batch, lineage);
            } else if (end > start) {
                try (Batch part = Batches.slice(batch, start, end - start, allocator)) {
                    append(part, lineage == null ? null : lineage.slice(start, end));
                }
            }
            if (!keys.fit()) {
                endFragment();
            }
            start = end;
        }
    }

    private void append(Batch batch, @Nullable Lineage lineage) {
        if (open == null) {
            open = new Open(
                    new DataFileWriter(files, schema, version, allocator),
                    Runs.ofIds(),
                    Runs.ofVersions(),
                    Runs.ofVersions());
        }
        open.file().write(batch);
        if (lineage != null) {
            blankRows += lineage.blank().cardinality();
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

    /// Makes the next rows begin a fragment.
    public void endFragment() {
        if (open == null) {
            return;
        }
        Open ended = open;
        open = null;
        keys = new DictionaryKeys(schema);
        try (DataFileWriter file = ended.file()) {
            Fragment.Builder fragment = Fragment.newBuilder().setPhysicalRows(file.rowCount());
            if (ended.ids().rowCount() > 0) {
                fragment.setRowIds(RunCodec.encodeIds(ended.ids().build()));
                storeVersions(ended.createdAt().build(), ended.updatedAt().build(), file, fragment);
            }
            blankRows = 0;
            written.add(fragment.addFiles(file.finish()).build());
        }
    }

    private void storeVersions(Runs createdAt, Runs updatedAt, DataFileWriter file, Fragment.Builder fragment) {
        boolean fit = createdAt.runCount() + updatedAt.runCount() <= Math.max(FEW_RUNS, versionRoom);
        boolean marked = !fit || blankRows > 0;
        if (marked) {
            LineageFile.write(file, createdAt, updatedAt, blankRows);
        }
        Runs created = fit ? createdAt : RowVersions.upperBounds(createdAt);
        Runs updated = fit ? updatedAt : RowVersions.upperBounds(updatedAt);
        versionRoom -= created.runCount() + updated.runCount();
        fragment.setCreatedAt(new RowVersions(created, marked).encode())
                .setUpdatedAt(new RowVersions(updated, marked).encode());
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
