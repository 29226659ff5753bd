package io.monodon.lance.dataset;

import static java.util.Objects.requireNonNull;

import io.monodon.base.Execution;
import io.monodon.lance.batch.Batch;
import io.monodon.lance.batch.Batches;
import io.monodon.lance.batch.RowRanges;
import io.monodon.lance.file.ColumnReader;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;

/// Copies the live rows of some fragments of one version, a batch at a time. Tasks share nothing and commit nothing,
/// so they can run in any order and in any process.
///
/// @param firstId the first of the fragment ids that are reserved for its output
public record CompactionTask(long version, List<Long> fragmentIds, long firstId, int reservedIds)
        implements Serializable {
    private static final long BATCH_BYTES = 8 << 20;
    private static final int BATCH_ROWS = 65_536;

    /// Batches are sized by a file's mean row. Where its large rows lie together, this limit makes them shorter.
    private static final long MOST_BATCH_BYTES = 4 * BATCH_BYTES;

    /// Writes the new fragments. `copied` hears the number of rows in each batch.
    public List<Fragment> run(Dataset dataset, Execution execution, LongConsumer copied) {
        return run(dataset.at(version), execution, copied);
    }

    List<Fragment> run(Snapshot read, Execution execution, LongConsumer copied) {
        try (BufferAllocator capped = execution.allocator().newChildAllocator("batch", 0, MOST_BATCH_BYTES);
                var writer = new FragmentWriter(read, execution.allocator())) {
            inputs(read).forEach(fragment -> copy(read, fragment, writer, capped, execution, copied));
            var numbered = new ArrayList<Fragment>();
            for (Fragment written : writer.finish()) {
                numbered.add(
                        numbered.size() < reservedIds
                                ? written.toBuilder()
                                        .setId(firstId + numbered.size())
                                        .build()
                                : written);
            }
            return numbered;
        }
    }

    List<TableFragment> inputs(Snapshot read) {
        return fragmentIds.stream()
                .map(id -> requireNonNull(read.manifest().findFragment(id)))
                .toList();
    }

    private static void copy(
            Snapshot snapshot,
            TableFragment fragment,
            FragmentWriter writer,
            BufferAllocator capped,
            Execution execution,
            LongConsumer copied) {
        try (FragmentReader reader = snapshot.open(fragment)) {
            List<ColumnReader> columns =
                    snapshot.schema().fields().stream().map(reader::column).toList();
            long rowBytes =
                    columns.stream().mapToLong(ColumnReader::bytesPerRow).sum();
            long usual = Math.clamp(BATCH_BYTES / Math.max(1, rowBytes), 1, BATCH_ROWS);
            long step = usual;
            for (long start = 0; start < fragment.physicalRows(); ) {
                execution.cancellation().check();
                RowRanges rows = snapshot.liveRows(fragment, start, Math.min(start + step, fragment.physicalRows()));
                BufferAllocator allocator = step == 1 ? execution.allocator() : capped;
                Batch batch;
                try {
                    batch = Batches.build(
                            columns.size(),
                            rows.rowCount(),
                            column -> columns.get(column).read(rows, allocator));
                } catch (OutOfMemoryException e) {
                    if (step == 1) {
                        throw e;
                    }
                    step /= 2;
                    continue;
                }
                start += step;
                if (allocator.getAllocatedMemory() < BATCH_BYTES / 2 || step == 1) {
                    step = Math.min(usual, 2 * step);
                }
                try (batch) {
                    writer.write(batch, fragment.lineage(rows));
                }
                copied.accept(rows.rowCount());
            }
        }
    }
}
