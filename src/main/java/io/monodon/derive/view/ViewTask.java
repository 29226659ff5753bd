package io.monodon.derive.view;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.Execution;
import io.monodon.derive.column.KnownVectors;
import io.monodon.derive.column.RowFailures;
import io.monodon.derive.source.SourceVersion;
import io.monodon.derive.source.Split;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.edit.Staging;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.schema.Conform;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.models.EmbeddingModels;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// Derives a view's rows from some rows of its source, and writes them as new fragments. Tasks split nothing and commit
/// nothing, so they can run in any order and in any process.
///
/// @param staged the [Staging] table that the fragments are for, or null for the view itself
/// @param viewVersion whose schema the fragments have
/// @param known for each embedding, the vectors that need not be made again
/// @param limit the most rows to write
/// @param patience after this long it reads no more batches, so that its work can be committed; null to read all
public record ViewTask(
        String query,
        @Nullable String staged,
        long viewVersion,
        List<Split> splits,
        List<List<KnownVectors>> known,
        long limit,
        @Nullable Duration patience)
        implements Serializable {
    /// @param derived by each part's id, the positions that made rows
    /// @param rest the rows that it did not reach
    public record Result(
            List<Fragment> fragments,
            long rows,
            Map<Long, RoaringBitmap> derived,
            List<Split> rest,
            RowFailures failures)
            implements Serializable {}

    /// `read` hears the number of source rows in each batch.
    public Result run(
            SourceVersion source, Dataset view, EmbeddingModels models, LongConsumer read, Execution execution) {
        long started = System.nanoTime();
        Snapshot target = Staging.open(view, staged).at(viewVersion);
        ViewPlan plan = ViewPlan.of(query, source, models);
        // This process may have other models than the one that planned the task.
        plan.embeddingsIn(target).forEach((field, model) -> models.of(model, field.toArrow()));
        try (var writer = new FragmentWriter(target, execution.allocator())) {
            Consumer<Batch> write = rows -> {
                try (BatchStream fitted = Conform.to(
                        target.schema(), Batches.stream(plan.schema(0), List.of(rows)), execution.allocator())) {
                    Batches.forEach(fitted, batch -> writer.write(batch, null));
                }
            };
            var deriver = new ViewRows(this, plan, source.version(), view, models, write, execution);
            var more = new AtomicBoolean(true);
            var rest = new ArrayList<Split>();
            for (Split split : splits) {
                RoaringBitmap left = split.rows().clone();
                if (more.get()) {
                    source.read(split.part(), plan.inputs(), split.rows(), execution, (positions, rows) -> {
                        deriver.derive(split.part(), positions, rows);
                        read.accept(positions.length);
                        left.remove(0L, positions[positions.length - 1] + 1L);
                        more.set(deriver.count() < limit
                                && (patience == null || System.nanoTime() - started < patience.toNanos()));
                        return more.get();
                    });
                }
                if (!more.get() && !left.isEmpty()) {
                    rest.add(new Split(split.part(), left));
                }
            }
            return deriver.result(writer.finish(), rest);
        }
    }
}
