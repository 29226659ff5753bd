package io.monodon.derive.column;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Picks;
import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.base.Execution;
import io.monodon.derive.source.FragmentRows;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.expr.Formula;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.DataFileWriter;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.StaleValues;
import io.monodon.lance.table.TableFragment;
import io.monodon.models.EmbeddingModel;
import io.monodon.models.EmbeddingModels;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// Writes one computed column of one fragment anew, with values for the rows that lack them. Tasks share nothing and
/// commit nothing, so they can run in any order and in any process.
///
/// @param from the first row to look at
/// @param patience after this long it computes no more rows, so that its work can be committed
public record FillTask(long version, long fragmentId, int fieldId, int from, Duration patience)
        implements Serializable {
    /// @param file null if no value has changed
    /// @param next the first row that was not reached
    public record Result(@Nullable DataFile file, int next, long assigned, RowFailures failures)
            implements Serializable {}

    public Result run(Dataset dataset, EmbeddingModels models, Execution execution) {
        return run(dataset, dataset.at(version), models, List.of(), execution);
    }

    /// @param read the version, which need not have been committed
    public Result run(
            Dataset dataset, Snapshot read, EmbeddingModels models, List<KnownVectors> known, Execution execution) {
        TableFragment fragment = read.fragment(fragmentId);
        ComputedColumn column = ComputedColumn.of(read.schema()).stream()
                .filter(each -> each.field().id() == fieldId)
                .findFirst()
                .orElseThrow();
        try (FragmentReader reader = read.open(fragment)) {
            return new Run(dataset, read, reader, column, models, known, execution).write();
        }
    }

    private final class Run {
        private final Dataset dataset;
        private final List<KnownVectors> known;
        private final Snapshot read;
        private final TableFragment fragment;
        private final ComputedColumn column;
        private final Formula formula;
        private final @Nullable EmbeddingModel model;
        private final FragmentRows inputs;
        private final FragmentRows stored;
        private final boolean hasFile;
        private final Execution execution;
        private final RowFailures failures = new RowFailures();
        private long assigned;

        /// The first row that has not been computed.
        private int next;

        Run(
                Dataset dataset,
                Snapshot read,
                FragmentReader reader,
                ComputedColumn column,
                EmbeddingModels models,
                List<KnownVectors> known,
                Execution execution) {
            this.dataset = dataset;
            this.known = known;
            this.read = read;
            this.column = column;
            this.execution = execution;
            fragment = reader.fragment();
            formula = column.formula();
            model = formula.model() == null
                    ? null
                    : models.of(formula.model(), column.field().toArrow());
            inputs = new FragmentRows(reader, column.inputs());
            stored = new FragmentRows(reader, List.of(column.field()));
            hasFile = column.field().flatten().anyMatch(field -> reader.fileOf(field.id()) != null);
        }

        Result write() {
            RoaringBitmap wanted = wanted();
            int rows = fragment.physicalRows();
            if (wanted.isEmpty()) {
                return new Result(null, rows, 0, failures);
            }
            int step = inputs.step(stored.step(model == null ? FragmentRows.STEP_ROWS : Embedder.STEP_ROWS));
            long started = System.nanoTime();
            var schema = new LanceSchema(List.of(column.field()), Map.of());
            PrimitiveIterator.OfLong starts = LongStream.iterate(0, start -> start < rows, start -> start + step)
                    .iterator();
            Supplier<@Nullable Batch> steps =
                    () -> starts.hasNext() ? step((int) starts.nextLong(), step, wanted, started) : null;
            try (var writer = new DataFileWriter(
                            read.files(), schema, read.manifest().fileVersion(), execution.allocator());
                    BatchStream batches = Batches.readAhead(Batches.stream(schema.toArrow(), steps, () -> {}))) {
                Batches.forEach(batches, writer::write);
                // Native readers see hidden values until a version of ours follows.
                boolean changed = assigned > 0 || (!hasFile && StaleValues.mayLieIn(read.manifest()));
                return new Result(changed ? writer.finish() : null, next, assigned, failures);
            }
        }

        private Batch step(int start, int length, RoaringBitmap wanted, long started) {
            int end = (int) Math.min((long) start + length, fragment.physicalRows());
            boolean computing = next <= wanted.first() || System.nanoTime() - started < patience.toNanos();
            next = computing ? end : next;
            return merged(start, end, wanted.selectRange(start, end).toArray(), computing);
        }

        private RoaringBitmap wanted() {
            RoaringBitmap live = read.live(fragment).selectRange(from, fragment.physicalRows());
            if (!hasFile) {
                return live;
            }
            var wanted = new RoaringBitmap();
            stored.forEach(live, execution, (offsets, batch) -> {
                var values = new Slots(batch.column(0));
                for (int row = values.nextNull(0, offsets.length);
                        row < offsets.length;
                        row = values.nextNull(row + 1, offsets.length)) {
                    wanted.add(offsets[row]);
                }
                return true;
            });
            return wanted;
        }

        /// The stored rows of a range, with new values or else nulls at these offsets.
        private Batch merged(int start, int end, int[] offsets, boolean computing) {
            var picks = new Picks();
            int at = start;
            for (int i = 0; i < offsets.length; i++) {
                picks.add(0, at - start, offsets[i] - at).add(computing ? 1 : Picks.NULLS, i, 1);
                at = offsets[i] + 1;
            }
            picks.add(0, at - start, end - at);
            try (Batch sources = stored.read(RowRanges.of(start, end), execution)) {
                if (computing && offsets.length > 0) {
                    sources.columns().add(compute(offsets));
                }
                return Batches.build(
                        1,
                        end - start,
                        _ -> Vectors.gather(column.field().toArrow(), sources.columns(), picks, execution.allocator()));
            }
        }

        private IntFunction<float @Nullable []> knownFor(EmbeddingModel model, FieldVector texts) {
            return known.isEmpty()
                    ? _ -> null
                    : KnownVectors.find(known, dataset, model, texts, KnownVectors.fingerprints(texts), execution);
        }

        private FieldVector compute(int[] offsets) {
            RowFailures.Sink sink =
                    (row, message) -> failures.add(column.name(), read.version(), fragment.id(), offsets[row], message);
            Field field = column.field().toArrow();
            Expr value = model == null ? Sql.assigned(formula.value(), field) : formula.value();
            try (Batch rows = inputs.read(offsets, execution);
                    FieldVector values = Evaluation.values(value, column.name(), rows, sink, execution)) {
                FieldVector made = model == null
                        ? Vectors.share(values, field, execution.allocator())
                        : Embedder.embed(model, values, field, knownFor(model, values), sink, execution);
                assigned += offsets.length - made.getNullCount();
                return made;
            }
        }
    }
}
