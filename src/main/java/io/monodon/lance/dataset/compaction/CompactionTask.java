package io.monodon.lance.dataset.compaction;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.Lineage;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/// Copies the live rows of some fragments of one version, a batch at a time. Tasks share nothing and commit nothing,
/// so they can run in any order and in any process.
///
/// @param firstId the first of the fragment ids that are reserved for its output
public record CompactionTask(
        long version, List<Long> fragmentIds, CompactionPlan.Shape shape, long firstId, int reservedIds)
        implements Serializable {
    /// Writes the new fragments. `copied` hears the number of rows in each batch.
    public List<Fragment> run(Dataset dataset, Execution execution, LongConsumer copied) {
        return run(dataset.at(version), execution, copied);
    }

    List<Fragment> run(Snapshot read, Execution execution, LongConsumer copied) {
        RowLayout layout = layout(read);
        int fragmentRows = layout.fragmentRows(shape.targetRows());
        var merged = new MergedRows(read, inputs(read), layout, fragmentRows, execution.allocator());
        var written = new AtomicLong();
        try (BatchStream rows = Batches.readAhead(merged);
                var writer = new FragmentWriter(read, execution.allocator())) {
            Batches.forEach(rows, batch -> {
                execution.cancellation().check();
                Lineage lineage = merged.nextLineage();
                writer.write(batch, lineage);
                copied.accept(batch.rowCount()
                        - (lineage == null ? 0 : lineage.blank().cardinality()));
                if (written.addAndGet(batch.rowCount()) % fragmentRows == 0) {
                    writer.endFragment();
                }
            });
            var numbered = new ArrayList<Fragment>();
            for (Fragment fragment : writer.finish()) {
                numbered.add(
                        numbered.size() < reservedIds
                                ? fragment.toBuilder()
                                        .setId(firstId + numbered.size())
                                        .build()
                                : fragment);
            }
            return numbered;
        }
    }

    /// It depends on nothing but the version, so the commit finds the same one as the task did.
    RowLayout layout(Snapshot read) {
        return RowLayout.of(read, inputs(read), shape.idBytes());
    }

    List<TableFragment> inputs(Snapshot read) {
        return fragmentIds.stream().map(read::fragment).toList();
    }
}
