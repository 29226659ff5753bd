package io.monodon.catalog;

import static io.monodon.testing.Races.outcome;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.db.Database;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Races;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class CommitterTest extends CatalogFixture {
    @Test
    void createsATableWithItsFirstVersionOrDeclaresIt() {
        ObjectStore table = createLance("written");
        assertThat(table.read("_versions/1")).asString(UTF_8).isEqualTo("first");
        assertThat(admit(Action.READ, "written").entry())
                .returns(1L, Entry::version)
                .returns(false, Entry::hasPending);

        Permit permit = admit(Action.CREATE, "declared");
        committer.commit(TableChange.Create.lance(permit, locations.reserve(permit), Map.of("a", "b"), 0));
        assertThat(admit(Action.READ, "declared").entry())
                .returns(0L, Entry::version)
                .returns(Map.of("a", "b"), Entry::properties);
    }

    @Test
    void admitsOneWriterOfEachVersionAndShowsItToTheLosers() {
        ObjectStore table = createLance("t");
        for (long next = 2; next < 20; next++) {
            long version = next;
            Permit permit = admit(Action.WRITE, "t");
            var seen = new ConcurrentHashMap<Integer, String>();
            List<String> outcomes = Races.run(6, i -> {
                try {
                    committer.commit(new TableChange.LanceVersion(permit, manifest(version, "writer " + i)));
                } finally {
                    seen.put(i, new String(table.read("_versions/" + version), UTF_8));
                }
            });
            assertThat(outcomes).containsOnly("done", "CONFLICT").containsOnlyOnce("done");
            assertThat(seen.values()).containsOnly("writer " + outcomes.indexOf("done"));
        }
        assertThat(admit(Action.READ, "t").entry()).returns(19L, Entry::version).returns(false, Entry::hasPending);
    }

    @Test
    void syncsTheDecisionAndSettlesBeforeAnswering() {
        ObjectStore table = createLance("t");
        var statements = new ArrayList<String>();
        wire(preparing(statements::add), new LocalStore(root));
        TableChange change = version("t", 2);
        statements.clear();

        committer.commit(change);

        assertThat(statements)
                .hasSize(2)
                .first()
                .asString()
                .contains("INSERT INTO pending_version")
                .doesNotContain("synchronous_commit");
        assertThat(admit(Action.READ, "t").entry()).returns(2L, Entry::version).returns(false, Entry::hasPending);
        assertThat(Path.of(table.location())).isDirectoryNotContaining("glob:**/.tmp-*");
    }

    @Test
    void showsAVersionThatWasNotSettledOnEveryReplica() {
        ObjectStore table = createLance("t");
        Committer dead = neverSettling();
        dead.commit(version("t", 2));
        dead.commit(version("t", 3));

        assertThat(table.stat("_versions/3")).isPresent();
        assertThat(outcome(() -> dead.commit(version("t", 2)))).isEqualTo("CONFLICT");
        dead.commit(version("t", 4));
        Permit reader = admit(Action.READ, "t");
        assertThat(dead.finishPending(reader)).isEqualTo(4);
        assertThat(admit(Action.READ, "t").entry()).returns(1L, Entry::version).returns(true, Entry::hasPending);

        assertThat(committer.finishPending(reader)).isEqualTo(4);
        assertThat(admit(Action.READ, "t").entry()).returns(4L, Entry::version).returns(false, Entry::hasPending);
        assertThat(committer.finishPending(reader)).isEqualTo(4);
    }

    @Test
    void bringsBackNoRemovedVersionThatWasNotSettledYet() {
        ObjectStore table = createLance("t");
        var dead = neverSettling();
        LongStream.rangeClosed(2, 4).forEach(version -> dead.commit(version("t", version)));
        table.delete("_versions/2");
        assertThat(committer.finishPending(admit(Action.READ, "t"))).isEqualTo(4);
        assertThat(admit(Action.READ, "t").entry()).returns(4L, Entry::version).returns(false, Entry::hasPending);
        assertThat(table.stat("_versions/2")).isEmpty();
    }

    @Test
    void settlesWhatADeadServerLeftWithoutBeingAsked() {
        createLance("t");
        neverSettling().commit(version("t", 2));
        committer.finishLeftovers();
        assertThat(admit(Action.READ, "t").entry()).returns(2L, Entry::version).returns(false, Entry::hasPending);
    }

    @Test
    void settlesWhatADeadServerLeftOfADroppedTable() {
        createLance("t");
        UUID id = admit(Action.READ, "t").entry().id();
        var dead = neverSettling();
        dead.commit(version("t", 2));
        new Drops(database, dead).drop(admit(Action.DROP, "t"), true);
        committer.finishLeftovers();
        assertThat(gatekeeper
                        .admitParked(Caller.ADMIN, Action.READ, id)
                        .orElseThrow()
                        .entry())
                .returns(2L, Entry::version)
                .returns(false, Entry::hasPending);
    }

    @Test
    void aLoneVersionThatStorageRefusedIsRolledForward() {
        ObjectStore table = createLance("t");
        wire(connections, withoutWrites(new LocalStore(root)));
        assertThat(append("t", 2)).isEqualTo("COMMIT_UNKNOWN");
        wire(connections, new LocalStore(root));
        assertThat(committer.finishPending(admit(Action.READ, "t"))).isEqualTo(2);
        assertThat(table.stat("_versions/2")).isPresent();
    }

    @Test
    void raisesTheHeadOnlyForLaterVersionsOfMain() {
        createLance("t");
        assertThat(append("t", 5)).isEqualTo("done");
        assertThat(append("t", 4)).isEqualTo("CONFLICT");
        for (long version : new long[] {2, 50}) {
            var onBranch = new TableChange.Manifest("b", version, "tree/b/" + version, new byte[1]);
            committer.commit(new TableChange.LanceVersion(admit(Action.WRITE, "t"), onBranch));
        }
        committer.adopt(admit(Action.READ, "t"), 3);
        assertThat(admit(Action.READ, "t").entry().version()).isEqualTo(5);
        committer.adopt(admit(Action.READ, "t"), 9);
        assertThat(admit(Action.READ, "t").entry().version()).isEqualTo(9);
    }

    @Test
    void yieldsToAWriterThatBypassedTheCatalog() {
        ObjectStore table = createLance("t");
        table.put("_versions/2", "direct".getBytes(UTF_8));
        assertThat(append("t", 2)).isEqualTo("CONFLICT");
        assertThat(table.read("_versions/2")).asString(UTF_8).isEqualTo("direct");
        assertThat(admit(Action.READ, "t").entry()).returns(2L, Entry::version).returns(false, Entry::hasPending);
    }

    @Test
    void rollsForwardAJointCommitThatStoppedAfterDeciding() {
        List<ObjectStore> tables = List.of(createLance("a"), createLance("b"));
        createIceberg("i");
        wire(connections, withoutWrites(new LocalStore(root)));
        assertThat(outcome(() -> committer.commit(List.of(version("a", 2), version("b", 2), pointer("i", "1")))))
                .isEqualTo("COMMIT_UNKNOWN");
        assertThat(tables).allMatch(table -> table.stat("_versions/2").isEmpty());

        wire(connections, new LocalStore(root));
        assertThat(admit(Action.READ, "i").entry().metadataLocation()).isEqualTo("1");
        Permit reader = admit(Action.READ, "a");
        assertThat(reader.entry()).returns(1L, Entry::version).returns(true, Entry::hasPending);
        assertThat(committer.finishPending(reader)).isEqualTo(2);
        assertThat(committer.finishPending(reader)).isEqualTo(2);
        assertThat(append("b", 2)).isEqualTo("CONFLICT");
        assertThat(tables).allMatch(table -> table.stat("_versions/2").isPresent());
    }

    @Test
    void appliesNoPartOfAJointCommitThatConflicts() {
        ObjectStore table = createLance("a");
        createIceberg("i");
        createIceberg("j");
        TableChange stale = pointer("j", "late");
        committer.commit(pointer("j", "early"));
        assertThat(outcome(() -> committer.commit(List.of(version("a", 2), pointer("i", "1"), stale))))
                .isEqualTo("CONFLICT");
        assertThat(admit(Action.READ, "a").entry()).returns(1L, Entry::version).returns(false, Entry::hasPending);

        table.put("_versions/2", new byte[1]);
        assertThat(outcome(() -> committer.commit(List.of(version("a", 2), pointer("i", "1")))))
                .isEqualTo("CONFLICT");
        assertThat(admit(Action.READ, "i").entry().metadataLocation()).isEqualTo("0");
    }

    @Test
    void keepsTablesInStepUnderJointCommitsInOppositeOrders() {
        createIceberg("i");
        createIceberg("j");
        for (int round = 0; round < 10; round++) {
            Permit i = admit(Action.WRITE, "i");
            Permit j = admit(Action.WRITE, "j");
            String prefix = round + "-";
            List<String> outcomes = Races.run(6, racer -> {
                var changes = Stream.of(i, j)
                        .map(permit -> new TableChange.IcebergPointer(permit, prefix + racer, List.of()))
                        .toList();
                committer.commit(racer % 2 == 0 ? changes : changes.reversed());
            });
            assertThat(outcomes).containsOnly("done", "CONFLICT").containsOnlyOnce("done");
            assertThat(List.of("i", "j"))
                    .map(name -> admit(Action.READ, name).entry().metadataLocation())
                    .containsOnly(prefix + outcomes.indexOf("done"));
        }
    }

    @Test
    void looksUpACommitWhoseReplyWasLost() {
        createLance("t");
        createIceberg("i");
        for (TableChange change : List.of(version("t", 2), pointer("i", "1"))) {
            wire(losingFirstReply(true), new LocalStore(root));
            assertThat(outcome(() -> committer.commit(change))).isEqualTo("done");
        }
        assertThat(admit(Action.READ, "t").entry().version()).isEqualTo(2);

        wire(losingFirstReply(false), new LocalStore(root));
        assertThat(outcome(() -> committer.commit(pointer("i", "2")))).isEqualTo("COMMIT_UNKNOWN");
    }

    @Test
    void refusesACommitToATableThatWasReplaced() {
        createLance("t");
        TableChange change = version("t", 2);
        drops.drop(admit(Action.DROP, "t"), true);
        createLance("t");
        assertThat(outcome(() -> committer.commit(change))).isEqualTo("TABLE_NOT_FOUND");
    }

    @Test
    void refusesAPermitForReading() {
        createLance("t");
        var change = new TableChange.LanceVersion(admit(Action.READ, "t"), manifest(2, "x"));
        assertThat(outcome(() -> committer.commit(change))).isEqualTo("FORBIDDEN");
    }

    private String append(String table, long version) {
        return outcome(() -> committer.commit(version(table, version)));
    }

    private TableChange version(String table, long version) {
        return new TableChange.LanceVersion(
                admit(Action.WRITE, table), manifest(version, UUID.randomUUID().toString()));
    }

    private TableChange pointer(String table, String metadata) {
        return new TableChange.IcebergPointer(admit(Action.WRITE, table), metadata, List.of());
    }

    static ObjectStore withoutWrites(ObjectStore store) {
        return intercept(ObjectStore.class, store, (method, call) -> switch (method.getName()) {
            case "putIfAbsent" -> throw ErrorCode.UNAVAILABLE.error("Storage is down");
            case "stage" ->
                beforePublishing(call.call(), () -> {
                    throw ErrorCode.UNAVAILABLE.error("Storage is down");
                });
            case "child", "metered" -> withoutWrites((ObjectStore) call.call());
            default -> call.call();
        });
    }

    static ObjectStore.Staged beforePublishing(Object staged, Runnable action) {
        return intercept(ObjectStore.Staged.class, (ObjectStore.Staged) staged, (method, call) -> {
            if (method.getName().equals("publish")) {
                action.run();
            }
            return call.call();
        });
    }

    /// A server that loses its database whenever it has published a version.
    private Committer neverSettling() {
        var failing = new Database(preparing(sql -> {
            if (sql.contains("DELETE FROM pending_version")) {
                throw ErrorCode.UNAVAILABLE.error("The database is down");
            }
        }));
        return new Committer(failing, gatekeeper, locations);
    }

    /// Connections that show each statement before they prepare it.
    private static DataSource preparing(Consumer<String> watcher) {
        return intercept(DataSource.class, connections, (_, open) -> {
            var connection = (Connection) open.call();
            return Proxy.newProxyInstance(
                    CommitterTest.class.getClassLoader(), new Class<?>[] {Connection.class}, (_, method, arguments) -> {
                        if (method.getName().equals("prepareStatement")) {
                            watcher.accept((String) arguments[0]);
                        }
                        return method.invoke(connection, arguments);
                    });
        });
    }

    /// Connections whose first write ends in a broken connection, before or after it has applied.
    private static DataSource losingFirstReply(boolean applied) {
        var lost = new AtomicBoolean();
        Interceptor statements = (method, call) -> {
            if (!method.getName().equals("execute") || lost.getAndSet(true)) {
                return call.call();
            }
            if (applied) {
                call.call();
            }
            throw new SQLException("Connection reset", "08006");
        };
        Interceptor connection = (_, call) -> {
            Object result = call.call();
            return result instanceof PreparedStatement statement
                    ? intercept(PreparedStatement.class, statement, statements)
                    : result;
        };
        return intercept(
                DataSource.class,
                connections,
                (_, call) -> intercept(Connection.class, (Connection) call.call(), connection));
    }

    interface Interceptor {
        Object around(Method method, Callable<Object> call) throws Exception;
    }

    static <T> T intercept(Class<T> type, T target, Interceptor interceptor) {
        return type.cast(Proxy.newProxyInstance(
                CommitterTest.class.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
                    try {
                        return interceptor.around(method, () -> method.invoke(target, arguments));
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
