package io.monodon.derive.view;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Picks;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.base.Execution;
import io.monodon.derive.column.Embedder;
import io.monodon.derive.column.Evaluation;
import io.monodon.derive.column.KnownVectors;
import io.monodon.derive.column.RowFailures;
import io.monodon.derive.source.FragmentRows;
import io.monodon.derive.source.SourceVersion;
import io.monodon.derive.source.Split;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.models.EmbeddingModel;
import io.monodon.models.EmbeddingModels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// Takes a task's batches of source rows through a view's filter, its list and its outputs. A row that fails in the
/// filter or the list is left out, and one that fails in an output is null there.
final class ViewRows {
    private final ViewTask task;
    private final ViewPlan plan;
    private final long sourceVersion;
    private final Dataset view;
    private final EmbeddingModels models;
    private final Consumer<Batch> write;
    private final Execution execution;
    private final RowFailures failures = new RowFailures();
    private final Map<Long, RoaringBitmap> derived = new HashMap<>();
    private long count;

    /// `write` takes over each batch of the view's rows.
    ViewRows(
            ViewTask task,
            ViewPlan plan,
            long sourceVersion,
            Dataset view,
            EmbeddingModels models,
            Consumer<Batch> write,
            Execution execution) {
        this.task = task;
        this.plan = plan;
        this.sourceVersion = sourceVersion;
        this.view = view;
        this.models = models;
        this.write = write;
        this.execution = execution;
    }

    long count() {
        return count;
    }

    ViewTask.Result result(List<Fragment> fragments, List<Split> rest) {
        return new ViewTask.Result(fragments, count, derived, rest, failures);
    }

    void derive(SourceVersion.Part part, int[] positions, Batch batch) {
        filter(
                plan.before(),
                new Rows(part, positions, batch),
                kept -> expand(kept, expanded -> filter(plan.after(), expanded, this::output)));
    }

    /// A borrowed batch, with the position in the part that each row comes from.
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Rows(SourceVersion.Part part, int[] positions, Batch batch) {}

    private RowFailures.Sink sink(String column, Rows rows) {
        return (row, message) -> failures.add(
                column, sourceVersion, rows.part.fragmentId(), rows.positions[row], rows.part.label() + message);
    }

    private void pick(Rows rows, int[] picked, Consumer<Rows> next) {
        if (picked.length > 0) {
            try (Batch batch = Batches.take(rows.batch, picked, execution.allocator())) {
                next.accept(new Rows(
                        rows.part,
                        Arrays.stream(picked).map(row -> rows.positions[row]).toArray(),
                        batch));
            }
        }
    }

    private void filter(@Nullable Expr filter, Rows rows, Consumer<Rows> next) {
        if (filter == null) {
            next.accept(rows);
        } else {
            pick(rows, Evaluation.matches(filter, rows.batch, sink("", rows), execution), next);
        }
    }

    private void expand(Rows rows, Consumer<Rows> next) {
        if (plan.list() == null) {
            next.accept(rows);
            return;
        }
        Field element = requireNonNull(plan.element());
        // A document is not copied for each of its chunks unless something else reads it.
        Set<String> used = Stream.concat(
                        Stream.ofNullable(plan.after()),
                        plan.outputs().stream().map(output -> output.formula().value()))
                .flatMap(Expr::columnNames)
                .filter(name -> !name.equals(element.getName()))
                .collect(Collectors.toSet());
        List<FieldVector> copied = rows.batch.columns().stream()
                .filter(column -> used.contains(column.getName()))
                .toList();
        var parents = new Rows(rows.part, rows.positions, new Batch(copied, rows.positions.length));
        try (FieldVector vector = Evaluation.values(
                plan.list(), element.getName(), rows.batch, sink(element.getName(), rows), execution)) {
            var lists = new Slots(vector);
            List<FieldVector> items = List.of(lists.children().getFirst().vector());
            int[] owners = IntStream.range(0, rows.positions.length)
                    .flatMap(row -> elements(lists, row).map(_ -> row))
                    .toArray();
            int[] elements = IntStream.range(0, rows.positions.length)
                    .flatMap(row -> elements(lists, row))
                    .toArray();
            int step = Math.clamp(
                    FragmentRows.STEP_BYTES * rows.positions.length / Math.max(1, parents.batch.byteSize()),
                    1,
                    Embedder.STEP_ROWS);
            for (int start = 0; start < owners.length && count < task.limit(); start += step) {
                int end = Math.min(start + step, owners.length);
                Picks picks = Picks.of(Arrays.copyOfRange(elements, start, end));
                pick(parents, Arrays.copyOfRange(owners, start, end), repeated -> {
                    repeated.batch.columns().add(Vectors.gather(element, items, picks, execution.allocator()));
                    next.accept(repeated);
                });
            }
        }
    }

    private static IntStream elements(Slots lists, int row) {
        return lists.isNull(row)
                ? IntStream.empty()
                : IntStream.range((int) lists.start(row), (int) lists.start(row + 1));
    }

    private void output(Rows rows) {
        int wanted = (int) Math.min(rows.positions.length, task.limit() - count);
        int step = task.known().isEmpty() ? wanted : Math.min(wanted, Embedder.STEP_ROWS);
        if (step == rows.positions.length) {
            write(rows);
            return;
        }
        for (int start = 0; start < wanted; start += step) {
            pick(rows, IntStream.range(start, Math.min(start + step, wanted)).toArray(), this::write);
        }
    }

    private void write(Rows rows) {
        var texts = new ArrayList<long[]>();
        List<ViewPlan.Output> outputs = plan.outputs();
        write.accept(Batches.build(
                outputs.size() + 1,
                rows.positions.length,
                i -> i < outputs.size()
                        ? column(outputs.get(i), rows, texts)
                        : Origins.vector(rows.part.id(), rows.positions, texts, execution.allocator())));
        derived.computeIfAbsent(rows.part.id(), _ -> new RoaringBitmap()).add(rows.positions);
        count += rows.positions.length;
    }

    /// An embedding adds its rows' fingerprints to `texts`.
    private FieldVector column(ViewPlan.Output output, Rows rows, List<long[]> texts) {
        String name = output.field().getName();
        FieldVector values = Evaluation.values(output.formula().value(), name, rows.batch, sink(name, rows), execution);
        if (output.formula().model() == null) {
            return values;
        }
        try (values) {
            long[] fingerprints = KnownVectors.fingerprints(values);
            EmbeddingModel model = models.named(output.formula().model());
            IntFunction<float @Nullable []> known =
                    KnownVectors.find(task.known().get(texts.size()), view, model, values, fingerprints, execution);
            texts.add(fingerprints);
            return Embedder.embed(model, values, output.field(), known, sink(name, rows), execution);
        }
    }
}
