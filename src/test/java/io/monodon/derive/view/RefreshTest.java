package io.monodon.derive.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.base.Cancellation;
import io.monodon.base.Execution;
import io.monodon.base.Progress;
import io.monodon.derive.column.Backfill;
import io.monodon.derive.column.FillTask;
import io.monodon.derive.column.KnownVectors;
import io.monodon.derive.column.TaskRunner;
import io.monodon.derive.source.FragmentRows;
import io.monodon.derive.source.LanceVersion;
import io.monodon.derive.source.SourceVersion;
import io.monodon.derive.source.Split;
import io.monodon.lance.dataset.Appends;
import io.monodon.lance.dataset.Change;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Engine;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.dataset.StagedRows;
import io.monodon.lance.dataset.edit.AddColumns;
import io.monodon.lance.dataset.edit.Deletes;
import io.monodon.lance.expr.Formula;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TransactionProto.ReplaceData;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.TableOptions;
import io.monodon.models.EmbeddingModels;
import io.monodon.models.StandInModel;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Ids;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.roaringbitmap.RoaringBitmap;

class RefreshTest {
    private static final int ROWS = 3 * FragmentRows.STEP_ROWS;
    private static final String QUERY = "SELECT id, embed('row ' || id, 'standin') AS vector FROM t WHERE id % 100 = 0";

    private static final Field TWICE =
            ComputedColumn.declare(Field.nullable("twice", new ArrowType.Int(64, true)), "id * 2", List.of("id"));

    @RegisterExtension
    final Memory memory = new Memory();

    @AutoClose
    private final Engine engine = new Engine(1 << 20);

    @AutoClose
    private final StandInModel endpoint = new StandInModel();

    private final EmbeddingModels models = new EmbeddingModels(endpoint.settings());
    private LanceVersion source;
    private Dataset view;

    @BeforeEach
    void createTables(@TempDir Path folder) {
        Execution execution = memory.execution();
        try (BatchStream rows = Ipc.read(new ByteArrayInputStream(Ids.upload(0, ROWS)), execution.allocator())) {
            source = new LanceVersion(Overwrites.create(
                            engine.open(new LocalStore(folder.resolve("t"))), rows, TableOptions.DEFAULT, execution)
                    .snapshot());
        }
        view = engine.open(new LocalStore(folder.resolve("v")));
        Overwrites.create(
                view,
                Batches.stream(ViewPlan.of(QUERY, source, models).schema(0), List.of()),
                TableOptions.DEFAULT,
                execution);
    }

    private Refresh.Result refresh(@Nullable Duration patience) {
        return refresh(source, runner(1, () -> {}), patience);
    }

    private Refresh.Result refresh(
            LanceVersion from, TaskRunner<ViewTask, ViewTask.Result> runner, @Nullable Duration patience) {
        return new ViewWork(QUERY, 0, from, view, new Origins(), models, runner, Progress.NONE, memory.execution())
                .run(Set.of(), false, patience)
                .result();
    }

    private TaskRunner<ViewTask, ViewTask.Result> runner(int size, Runnable meanwhile) {
        LanceVersion from = source;
        return runner(size, task -> {
            meanwhile.run();
            return task.run(from, view, models, _ -> {}, memory.execution());
        });
    }

    private static <T, R> TaskRunner<T, R> runner(int size, Function<T, R> work) {
        return new TaskRunner<>() {
            @Override
            public int size() {
                return size;
            }

            @Override
            public List<R> run(List<T> tasks, LongConsumer read) {
                assertThat(tasks).hasSizeLessThanOrEqualTo(size);
                return tasks.stream().map(work).toList();
            }
        };
    }

    private Snapshot append(Dataset table, int from, int to) {
        Execution execution = memory.execution();
        try (BatchStream rows = Ipc.read(new ByteArrayInputStream(Ids.upload(from, to)), execution.allocator())) {
            Appends.run(table, rows, execution);
        }
        return table.latest(Long.MAX_VALUE);
    }

    @Test
    void dealsOneFragmentToAllTasksAndGoesOnWhereEachTaskStopped() {
        assertThat(refresh(source, runner(2, () -> {}), Duration.ZERO).rowsWritten())
                .isEqualTo(246);
        assertThat(view.latest().version()).isEqualTo(3);
        assertThat(view.latest().fragments()).map(TableFragment::physicalRows).containsExactly(82, 82, 41, 41);
        assertThat(endpoint.drain()).hasSize(246).doesNotHaveDuplicates();
        assertThat(refresh(null).mode()).isEqualTo(Refresh.Mode.NO_OP);
    }

    @Test
    void doesNotUndoARefreshThatOvertookIt() {
        Runnable overtake = () -> {
            source = new LanceVersion(
                    append(engine.open(source.snapshot().files().root()), ROWS, ROWS + 100));
            refresh(null);
        };
        assertThatThrownBy(() -> refresh(source, runner(1, overtake), null))
                .hasMessageContaining("changed during its refresh");
        assertThat(view.latest().rowCount()).isEqualTo(247);
        assertThat(view.files().store().list("data"))
                .hasSameSizeAs(view.latest().fragments());
    }

    @Test
    void twoBackfillsAtOnceAssignEachRowOnce() {
        Dataset table = engine.open(source.snapshot().files().root());
        append(table, ROWS, ROWS + 10);
        append(table, ROWS + 10, ROWS + 20);
        AddColumns.empty(table, _ -> List.of(TWICE), memory.execution());
        Function<FillTask, FillTask.Result> fill = task -> task.run(table, models, memory.execution());
        var rivals = new ArrayList<Backfill.Result>();
        Backfill.Result overtaken = backfill(table, task -> {
            if (rivals.isEmpty()) {
                rivals.add(backfill(table, fill));
            }
            return fill.apply(task);
        });
        assertThat(rivals.getFirst().rowsAssigned()).isEqualTo(ROWS + 20);
        assertThat(overtaken.rowsAssigned() + overtaken.rowsRemaining()).isZero();
        assertThat(Queries.count(table.latest(), "twice = id * 2", memory.execution()))
                .isEqualTo(ROWS + 20);
    }

    private Backfill.Result backfill(Dataset table, Function<FillTask, FillTask.Result> runner) {
        return new Backfill(table, runner(2, runner), new HashSet<>(), Progress.NONE, memory.execution()).run();
    }

    @Test
    void anAppendOutlastsAChangeOfModel() {
        Execution execution = memory.execution();
        Dataset table = engine.open(source.snapshot().files().root());
        Deletes.run(table, "id > 2", execution);
        String sql = "embed('row ' || id, 'standin')";
        Field vector = models.column("vector", Formula.of(sql, source.schema()));
        Snapshot read =
                AddColumns.empty(table, _ -> List.of(ComputedColumn.declare(vector, sql, List.of("id"))), execution);
        StagedRows staged;
        try (BatchStream rows = Ipc.read(new ByteArrayInputStream(Ids.upload(5, 6)), execution.allocator())) {
            staged = Appends.stage(table, rows, execution);
        }

        Map<String, String> changed = endpoint.settings();
        changed.put("MONODON_MODEL_STANDIN_ID", "small-4");
        var now = new EmbeddingModels(changed);
        Function<FillTask, FillTask.Result> fill = task -> task.run(table, now, execution);
        assertThatThrownBy(() -> backfill(table, fill)).hasMessageContainingAll("small-3", "small-4");
        new Reembedding(table, ComputedColumn.of(read.schema()).getFirst(), now, Progress.NONE, execution)
                .run("standin");
        Appends.commit(table, staged);
        assertThat(backfill(table, fill).rowsAssigned()).isEqualTo(1);
        assertThat(Queries.count(table.latest(), "vector[3] = 2", execution)).isEqualTo(4);
    }

    @Test
    void goesOnFromItsLastCommit() {
        endpoint.gate = texts -> texts.contains("row 16400") ? 401 : 200;
        assertThatThrownBy(() -> refresh(null)).hasMessageContaining("401");
        assertThat(view.latest().version()).isEqualTo(1);
        assertThatThrownBy(() -> refresh(Duration.ZERO)).hasMessageContaining("401");
        assertThat(view.latest().rowCount()).isEqualTo(164);

        endpoint.gate = _ -> 200;
        endpoint.drain();
        assertThat(refresh(Duration.ZERO).rowsWritten()).isEqualTo(82);
        assertThat(endpoint.drain()).hasSize(82).doesNotContain("row 16300");
        assertThat(RandomData.rows(Queries.run(
                        view.latest(), Query.builder().columns(List.of("id")).build(), memory.execution())))
                .map(row -> ((Number) row.getFirst()).intValue())
                .isEqualTo(IntStream.range(0, 246).map(i -> 100 * i).boxed().toList());
        assertThat(refresh(null).mode()).isEqualTo(Refresh.Mode.NO_OP);
    }

    @Test
    void sendsTasksAndTheirResultsAsBytes() throws IOException, ClassNotFoundException {
        SourceVersion.Part part = source.parts(List.of("id")).getFirst();
        var task = new ViewTask(
                QUERY,
                null,
                1,
                List.of(new Split(part, RoaringBitmap.bitmapOf(0, 1, 200))),
                List.of(List.of(new KnownVectors(
                        null, 1, "vector", models.named("standin").identity()))),
                10,
                null);
        ViewTask.Result result = sent(sent(task).run(source, view, models, _ -> {}, memory.execution()));
        assertThat(result.derived()).isEqualTo(Map.of(part.id(), RoaringBitmap.bitmapOf(0, 200)));
        assertThat(result.fragments()).map(Fragment::getPhysicalRows).containsExactly(2L);
    }

    @Test
    void fillsAFragmentInStepsWhenPatienceRunsOut() throws IOException, ClassNotFoundException {
        Dataset table = engine.open(source.snapshot().files().root());
        Snapshot read = AddColumns.empty(table, _ -> List.of(TWICE), memory.execution());
        int from = 0;
        for (int step = 1; step <= 3; step++) {
            var task = new FillTask(
                    read.version(), 0, read.schema().find("twice").orElseThrow().id(), from, Duration.ZERO);
            FillTask.Result result = sent(sent(task).run(table, models, memory.execution()));
            ReplaceData.Builder replace = ReplaceData.newBuilder();
            replace.addReplacementsBuilder().setFile(result.file());
            read = table.change(
                    Cancellation.withoutDeadline(),
                    _ -> Change.of(Transaction.newBuilder().setReplaceData(replace)));
            from = result.next();
            assertThat(Queries.count(read, "twice = id * 2", memory.execution()))
                    .isEqualTo(from)
                    .isEqualTo((long) step * FragmentRows.STEP_ROWS);
        }
    }

    @SuppressWarnings("unchecked") // It reads what it has just written.
    private static <T> T sent(T value) throws IOException, ClassNotFoundException {
        var bytes = new ByteArrayOutputStream();
        try (var output = new ObjectOutputStream(bytes)) {
            output.writeObject(value);
        }
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }
}
