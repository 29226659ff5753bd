package io.monodon.lance.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.Started;
import io.monodon.base.Workers;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.TableOptions;
import io.monodon.lance.table.commit.VersionLog;
import io.monodon.storage.ObjectStore;
import io.monodon.testing.Ids;
import io.monodon.testing.Races;
import io.monodon.testing.RandomData;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;

/// Appends that wait for their table's turn together.
class SharedAppendsTest extends TableFixture {
    @Test
    void smallOnesShareAFileAndLargeOnesOnlyTheCommit() {
        Dataset dataset = create(0, 1, true);
        List<BatchStream> uploads = List.of(rows(1, 2), rows(2, 5), rows(5, 5), rows(5, 20_000), rows(20_000, 20_001));

        List<Written> written =
                together(dataset, uploads).stream().map(Started::join).toList();

        assertThat(written).map(Written::rowCount).containsExactly(1L, 3L, 0L, 19_995L, 1L);
        assertThat(written).map(each -> each.snapshot().version()).containsOnly(2L);
        assertThat(dataset.latest().fragments()).map(TableFragment::liveRows).containsExactlyInAnyOrder(1, 5, 19_995);
        assertThat(Ids.of(upstream("return ids(table.query());")))
                .containsExactlyInAnyOrderElementsOf(Ids.range(0, 20_001));
        assertThat(Ids.read(dataset.latest(), "_rowid", memory.execution())).doesNotHaveDuplicates();
    }

    @Test
    void oneThatQueuesWhileAFileIsWrittenJoinsTheCommit() {
        Dataset plain = create(0, 1, true);
        var late = new ArrayList<Started<Written>>();
        var watched = new AtomicReference<Dataset>();
        watched.set(open(beforeEachFile(plain.files().root(), () -> {
            if (late.isEmpty()) {
                late.add(start(watched.get(), rows(2, 3)));
                await().until(() -> watched.get().queue().appends().size() == 1);
            }
        })));

        Written first = start(watched.get(), rows(1, 2)).join();

        assertThat(late.getFirst().join().snapshot().version()).isEqualTo(2);
        assertThat(ids(first.snapshot())).containsExactly(0L, 1L, 2L);
    }

    @Test
    void oneThatIsCancelledOnceItSharesAFileLeavesThatToTheOthers() {
        Cancellation leaving = Cancellation.withoutDeadline();
        var appends = new CopyOnWriteArrayList<Started<Written>>();
        var watched = new AtomicReference<Dataset>();
        watched.set(open(beforeEachFile(create(0, 1, true).files().root(), () -> {
            if (appends.size() == 2) {
                leaving.cancel();
                appends.add(start(watched.get(), rows(3, 4)));
                await().until(() -> watched.get().queue().appends().size() == 1);
            }
        })));
        WriteQueue queue = watched.get().queue();
        queue.turn().lock();
        try {
            appends.add(start(watched.get(), rows(1, 2), new Execution(memory.allocator(), leaving)));
            appends.add(start(watched.get(), rows(2, 3)));
            await().until(() -> queue.appends().size() == 2);
        } finally {
            queue.turn().unlock();
        }

        assertThat(Races.outcome(appends.getFirst()::join)).isEqualTo("done");
        appends.forEach(Started::join);
        assertThat(ids(watched.get().latest())).containsExactlyInAnyOrder(0L, 1L, 2L, 3L);
    }

    private static ObjectStore beforeEachFile(ObjectStore store, Runnable action) {
        return (ObjectStore) Proxy.newProxyInstance(
                ObjectStore.class.getClassLoader(), new Class<?>[] {ObjectStore.class}, (_, method, arguments) -> {
                    if (method.getName().equals("create")) {
                        action.run();
                    }
                    Object result = method.invoke(store, arguments);
                    return result instanceof ObjectStore child ? beforeEachFile(child, action) : result;
                });
    }

    @Test
    void aValueThatCannotBeStoredFailsOnlyItsOwnAppend() {
        Dataset dataset = open();
        try (BatchStream first = emptyStruct(true)) {
            Overwrites.create(dataset, first, TableOptions.DEFAULT, memory.execution());
        }

        List<String> outcomes =
                together(dataset, List.of(emptyStruct(true), emptyStruct(false), emptyStruct(true))).stream()
                        .map(append -> Races.outcome(append::join))
                        .toList();

        assertThat(outcomes).containsExactly("done", "INVALID_INPUT", "done");
        assertThat(dataset.latest().manifest().rowCount()).isEqualTo(3);
        assertThat(dataset.files().store().list("data")).hasSize(3);
    }

    @Test
    void aQueuedAppendWhoseTimeoutPassesAddsNothing() {
        Dataset dataset = create(0, 1, true);
        WriteQueue queue = dataset.queue();
        Started<Written> patient;
        queue.turn().lock();
        try {
            patient = start(dataset, rows(1, 2));
            await().until(() -> queue.appends().size() == 1);
            for (int count : List.of(1, 50_000)) {
                Started<Written> hasty = Workers.start(() -> {
                    try (BatchStream upload = rows(2, 2 + count)) {
                        return Appends.run(
                                dataset,
                                upload,
                                new Execution(memory.allocator(), Cancellation.after(Duration.ofMillis(300))));
                    }
                });
                assertThatThrownBy(hasty::join).hasMessageContaining("passed its timeout");
            }
        } finally {
            queue.turn().unlock();
        }

        assertThat(ids(patient.join().snapshot())).containsExactly(0L, 1L);
        assertThat(dataset.files().store().list("data")).hasSize(2);
    }

    @Test
    void anAppendToAnEarlierTableInTheFolderIsNotCommittedByTheNewOnesWriter() {
        ObjectStore store = create(0, 1, true).files().root();
        record Registration(String identity) implements VersionLog {
            @Override
            public boolean publish(TableFiles files, long version, String path, byte[] manifest) {
                if (identity.equals("earlier")) {
                    throw ErrorCode.TABLE_NOT_FOUND.error("The table is gone");
                }
                return DIRECT.publish(files, version, path, manifest);
            }
        }
        try (var engine = new Engine(1 << 20)) {
            Dataset earlier = engine.open(store, _ -> store, new Registration("earlier"));
            Dataset later = engine.open(store, _ -> store, new Registration("later"));
            WriteQueue queue = earlier.queue();
            Started<Written> stale;
            Started<Written> fresh;
            queue.turn().lock();
            try {
                fresh = start(later, rows(1, 2));
                stale = start(earlier, rows(2, 3));
                await().until(() ->
                        later.latest().version() == 2 && queue.appends().size() == 1);
            } finally {
                queue.turn().unlock();
            }

            assertThatThrownBy(stale::join).hasMessage("The table is gone");
            assertThat(ids(fresh.join().snapshot())).containsExactly(0L, 1L);
            assertThat(ids(later.latest())).containsExactly(0L, 1L);
        }
    }

    private List<Started<Written>> together(Dataset dataset, List<BatchStream> uploads) {
        WriteQueue queue = dataset.queue();
        queue.turn().lock();
        try {
            List<Started<Written>> appends =
                    uploads.stream().map(upload -> start(dataset, upload)).toList();
            await().until(() -> queue.appends().size() == uploads.size());
            return appends;
        } finally {
            queue.turn().unlock();
        }
    }

    private Started<Written> start(Dataset dataset, BatchStream upload) {
        return start(dataset, upload, memory.execution());
    }

    private static Started<Written> start(Dataset dataset, BatchStream upload, Execution execution) {
        return Workers.start(() -> {
            try (upload) {
                return Appends.run(dataset, upload, execution);
            }
        });
    }

    private BatchStream rows(int from, int to) {
        return Ids.rows(from, to, memory.allocator());
    }

    /// One row of a struct without members, which cannot be stored as null.
    private BatchStream emptyStruct(boolean present) {
        Field field = RandomData.field("s", "struct");
        FieldVector column = Vectors.build(field, memory.allocator(), vector -> {
            vector.setValueCount(1);
            if (present) {
                ((StructVector) vector).setIndexDefined(0);
            }
        });
        return Batches.stream(new Schema(List.of(field)), List.of(new Batch(List.of(column), 1)));
    }
}
