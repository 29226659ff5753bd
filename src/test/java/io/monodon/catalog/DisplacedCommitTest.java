package io.monodon.catalog;

import static io.monodon.testing.Races.outcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.access.Permit;
import io.monodon.db.Database;
import io.monodon.lance.table.ManifestNaming;
import io.monodon.model.Action;
import io.monodon.model.Entry;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Races;
import io.monodon.testing.Sdk;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// A commit of two tables, in which upstream Lance writes to one directly between deciding and publishing.
class DisplacedCommitTest extends CatalogFixture {
    private ObjectStore table;

    private JsonNode upstream(String code) {
        return Sdk.run("const db = await lancedb.connect(args.root);" + code, Map.of("root", root.toString()));
    }

    private void change(String call) {
        upstream("await (await db.openTable('t'))." + call + ";");
    }

    private String ids() {
        return upstream("return (await (await db.openTable('t')).query().toArray()).map((row) => row.id).sort();")
                .toString();
    }

    /// Has upstream make version 2, and takes its manifest out of the table as a managed client would stage it.
    private List<TableChange> stage(String call) {
        upstream("""
                const storageOptions = { new_table_enable_stable_row_ids: "true" };
                await db.createTable("t", [1, 2, 3].map((id) => ({ id })), { storageOptions });""");
        Permit permit = admit(Action.CREATE, "t");
        Reservation place = locations.adopt(permit, root.resolve("t.lance").toString());
        committer.commit(TableChange.Create.lance(permit, place, Map.of(), 1));
        createIceberg("i");
        table = place.store();
        change(call);
        String path = ManifestNaming.V2.path(2);
        var manifest = new TableChange.Manifest(null, 2, path, table.read(path));
        table.delete(path);
        table.delete("_versions/latest_version_hint.json");
        return List.of(
                new TableChange.LanceVersion(admit(Action.WRITE, "t"), manifest),
                new TableChange.IcebergPointer(admit(Action.WRITE, "i"), "1", List.of()));
    }

    /// Runs the next of some calls before each publication.
    private ObjectStore racing(ObjectStore store, Queue<String> calls) {
        Runnable next = () -> Optional.ofNullable(calls.poll()).ifPresent(this::change);
        return CommitterTest.intercept(ObjectStore.class, store, (method, call) -> {
            if (method.getName().equals("stage")) {
                return CommitterTest.beforePublishing(call.call(), next);
            }
            if (method.getName().equals("putIfAbsent")) {
                next.run();
            }
            return method.getReturnType() == ObjectStore.class ? racing((ObjectStore) call.call(), calls) : call.call();
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            add([{ id: 4 }])                               | add([{ id: 5 }]);add([{ id: 6 }]) | 4 | [1,2,3,4,5,6]
            delete('id = 1')                               | delete('id = 2');add([{ id: 6 }]) | 4 | [3,6]
            update({ where: 'id = 1', values: { id: 7 } }) | delete('id = 3')                  | 3 | [2,7]
            """)
    void theDisplacedVersionIsRebased(String ours, String theirs, long version, String rows) {
        List<TableChange> changes = stage(ours);
        wire(connections, racing(new LocalStore(root), new ArrayDeque<>(List.of(theirs.split(";")))));
        assertThat(committer.commit(changes).values()).singleElement().returns(version, TableChange.Manifest::version);
        assertThat(admit(Action.READ, "t").entry())
                .returns(version, Entry::version)
                .returns(false, Entry::hasPending);
        assertThat(ids()).isEqualTo(rows);
    }

    @Test
    void readersThatFinishItTogetherApplyItOnce() {
        List<TableChange> changes = stage("add([{ id: 4 }])");
        wire(connections, CommitterTest.withoutWrites(new LocalStore(root)));
        assertThat(outcome(() -> committer.commit(changes))).isEqualTo("COMMIT_UNKNOWN");
        change("add([{ id: 5 }])");

        wire(connections, new LocalStore(root));
        Permit reader = admit(Action.READ, "t");
        Set<Long> heads = ConcurrentHashMap.newKeySet();
        Races.run(8, _ -> heads.add(committer.finishPending(reader)));
        assertThat(heads).containsExactly(3L);
        assertThat(ids()).isEqualTo("[1,2,3,4,5]");
    }

    @Test
    void aChangeToTheSameRowStopsWritesUntilThatIsLifted() {
        List<TableChange> changes = stage("update({ where: 'id = 1', values: { id: 7 } })");
        wire(connections, racing(new LocalStore(root), new ArrayDeque<>(List.of("delete('id = 1')"))));
        assertThat(outcome(() -> committer.commit(changes))).isEqualTo("COMMIT_UNKNOWN");
        assertThat(admit(Action.READ, "t").entry()).returns(2L, Entry::version).returns(false, Entry::hasPending);
        assertThat(table.list("_versions")).anyMatch(file -> file.path().contains(".manifest-"));
        assertThat(ids()).isEqualTo("[2,3]");

        var stops = new WriteStops(new Database(connections));
        assertThat(Path.of(stops.find(admit(Action.READ, "t")).orElseThrow()))
                .hasBinaryContent(((TableChange.LanceVersion) changes.getFirst())
                        .manifest()
                        .bytes());
        var next = new TableChange.LanceVersion(
                admit(Action.WRITE, "t"), new TableChange.Manifest(null, 3, ManifestNaming.V2.path(3), new byte[1]));
        assertThatThrownBy(() -> committer.commit(next)).hasMessageContaining("are stopped");
        assertThat(table.stat(next.manifest().path())).isEmpty();
        stops.lift(admit(Action.ALTER, "t"));
        committer.commit(next);
        assertThat(admit(Action.READ, "t").entry().version()).isEqualTo(3);
    }
}
