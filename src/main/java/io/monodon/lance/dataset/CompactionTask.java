package io.monodon.lance.dataset;

import static java.util.Objects.requireNonNull;

import io.monodon.base.Execution;
import io.monodon.lance.batch.BatchStream;
import io.monodon.lance.batch.Batches;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/// Copies the live rows of some fragments of one version, a batch at a time. Tasks share nothing and commit nothing,
/// so they can run in any order and in any process.
///
/// @param firstId the first of the fragment ids that are reserved for its output
public record CompactionTask(long version, List<Long> fragmentIds, long firstId, int reservedIds)
        implements Serializable {

    /// Writes the new fragments. `copied` hears the number of rows in each batch.
    public List<Fragment> run(Dataset dataset, Execution execution, LongConsumer copied) {
        return run(dataset.at(version), execution, copied);
    }

    List<Fragment> run(Snapshot read, Execution execution, LongConsumer copied) {
        var live = new LiveRows(read, inputs(read), execution.allocator());
        try (BatchStream rows = Batches.readAhead(live);
                var writer = new FragmentWriter(read, execution.allocator())) {
            Batches.forEach(rows, batch -> {
                execution.cancellation().check();
                writer.write(batch, live.nextLineage());
                copied.accept(batch.rowCount());
            });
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
}
