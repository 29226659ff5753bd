package io.monodon.lance.dataset.indexing;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.Progress;
import io.monodon.base.Rollback;
import io.monodon.lance.dataset.Change;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.Segment;
import io.monodon.lance.proto.TransactionProto.CreateIndex;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.IndexUpkeep;
import io.monodon.lance.table.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.roaringbitmap.RoaringBitmap;

/// Replaces a table's rows or one of its columns in one version, which has the indexes that this would have dropped.
/// So a search never lacks its index, nor with it the metric.
public final class Swaps {
    /// The setting of a vector index that must divide the dimension.
    private static final String PARTS = "num_sub_vectors";

    private Swaps() {}

    /// @param plan the overwrite or merge for a version. It is asked several times, lastly while other writers wait
    public static Snapshot run(
            Dataset dataset, Function<Snapshot, Transaction> plan, Progress progress, Execution execution) {
        Snapshot read = dataset.latest(Long.MAX_VALUE);
        Snapshot preview = dataset.commits().preview(read, plan.apply(read));
        List<IndexRequest> lost = lost(read, preview);
        var segments = new ArrayList<NewSegment>();
        try (var rollback = new Rollback(() -> segments.forEach(NewSegment::discard))) {
            lost.forEach(request -> segments.add(
                    NewSegment.build(request, preview, preview.fragments(), List.of(), execution, progress)));
            // Catch up with what was written meanwhile, before writers have to wait for it.
            var _ = plan.apply(dataset.latest());
            return dataset.change(execution.cancellation(), rollback, latest -> {
                Transaction swap = plan.apply(latest);
                Snapshot next = dataset.commits().preview(latest, swap);
                // An overwrite's field ids can depend on the version before it.
                if (!lost(latest, next).equals(lost)
                        || (swap.hasOverwrite() && !next.schema().equals(preview.schema()))) {
                    throw ErrorCode.CONFLICT.error("The table's indexes were changed meanwhile; try again");
                }
                CreateIndex.Builder indexes = CreateIndex.newBuilder();
                for (NewSegment segment : segments) {
                    RoaringBitmap covered =
                            NewSegment.coverageIn(next, preview, segment.build().column(), preview.fragments());
                    indexes.addAdded(IndexUpkeep.covering(segment.entry().build(), covered));
                }
                progress.beforeCommit();

                return Change.of(swap.toBuilder().setWithIndexes(indexes));
            });
        }
    }

    /// The indexes that a version has and the next lacks, on columns that the next still has.
    private static List<IndexRequest> lost(Snapshot before, Snapshot after) {
        return Indexes.names(before).stream()
                .filter(name -> Indexes.segments(after, name).isEmpty())
                .flatMap(name -> Indexes.segments(before, name).stream().limit(1))
                .flatMap(segment ->
                        IndexBuilders.recover(segment).flatMap(request -> fitted(request, segment, after)).stream())
                .toList();
    }

    private static Optional<IndexRequest> fitted(IndexRequest request, Segment segment, Snapshot after) {
        LanceField was = segment.column().path().getFirst();
        return after.schema().find(was.name()).map(now -> {
            var parameters = new HashMap<>(request.parameters());
            if (!now.logicalType().equals(was.logicalType())) {
                parameters.remove(PARTS);
            }
            return new IndexRequest(request.name(), request.column(), request.kind(), parameters);
        });
    }
}
