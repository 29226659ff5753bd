package io.monodon.lance.dataset;

import io.monodon.lance.batch.Batch;
import io.monodon.lance.batch.BatchStream;
import io.monodon.lance.batch.Batches;
import io.monodon.lance.batch.RowRanges;
import io.monodon.lance.file.ColumnReader;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.Lineage;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The rows of some fragments that are not deleted, in batches of bounded size, with the lineage of each batch.
final class LiveRows implements BatchStream {
    private static final long BATCH_BYTES = 8 << 20;
    private static final int BATCH_ROWS = 65_536;
    /// Batches are sized by a file's mean row. Where its large rows lie together, this limit makes them shorter.
    private static final long MOST_BATCH_BYTES = 4 * BATCH_BYTES;

    private final Snapshot snapshot;
    private final Iterator<TableFragment> fragments;
    private final BufferAllocator unlimited;
    private final BufferAllocator capped;
    private final Queue<Optional<Lineage>> lineages = new ConcurrentLinkedQueue<>();
    private @Nullable FragmentReader reader;
    private List<ColumnReader> columns = List.of();
    private long start;
    private long usualStep;
    private long step;

    LiveRows(Snapshot snapshot, List<TableFragment> fragments, BufferAllocator allocator) {
        this.snapshot = snapshot;
        this.fragments = fragments.iterator();
        unlimited = allocator;
        capped = allocator.newChildAllocator("batch", 0, MOST_BATCH_BYTES);
    }

    @Override
    public Schema schema() {
        return snapshot.schema().toArrow();
    }

    @Override
    public @Nullable Batch next() {
        while (reader == null || start >= reader.fragment().physicalRows()) {
            if (!fragments.hasNext()) {
                return null;
            }
            open(fragments.next());
        }
        TableFragment fragment = reader.fragment();
        while (true) {
            RowRanges rows = snapshot.liveRows(fragment, start, Math.min(start + step, fragment.physicalRows()));
            Optional<Lineage> lineage = Optional.ofNullable(fragment.lineage(rows));
            BufferAllocator allocator = step == 1 ? unlimited : capped;
            try {
                Batch batch = Batches.build(
                        columns.size(),
                        rows.rowCount(),
                        column -> columns.get(column).read(rows, allocator));
                lineages.add(lineage);
                start += step;
                if (batch.byteSize() < BATCH_BYTES / 2 || step == 1) {
                    step = Math.min(usualStep, 2 * step);
                }
                return batch;
            } catch (OutOfMemoryException e) {
                if (step == 1) {
                    throw e;
                }
                step /= 2;
            }
        }
    }

    /// That of the earliest batch whose lineage has not been asked for.
    @Nullable
    Lineage nextLineage() {
        return lineages.remove().orElse(null);
    }

    private void open(TableFragment fragment) {
        closeReader();
        reader = snapshot.open(fragment);
        columns = snapshot.schema().fields().stream().map(reader::column).toList();
        long rowBytes = columns.stream().mapToLong(ColumnReader::bytesPerRow).sum();
        usualStep = Math.clamp(BATCH_BYTES / Math.max(1, rowBytes), 1, BATCH_ROWS);
        step = usualStep;
        start = 0;
    }

    private void closeReader() {
        if (reader != null) {
            reader.close();
        }
    }

    @Override
    public void close() {
        try (capped) {
            closeReader();
        }
    }
}
