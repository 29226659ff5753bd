package io.monodon.catalog;

import static io.monodon.testing.Races.outcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.access.Permit;
import io.monodon.db.Sql;
import io.monodon.model.Action;
import io.monodon.model.Entry;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Races;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocationsTest extends CatalogFixture {
    @Test
    void putsTablesInTheRootThatTheNearestNamespacePicked() {
        catalog.createNamespace(admit(Action.CREATE, "a"), Map.of(Entry.STORAGE_ROOT, "other"));
        catalog.createNamespace(admit(Action.CREATE, "a", "b"), Map.of());
        String location = createLance("a", "b", "t").location();
        assertThat(location)
                .isEqualTo(folder + "/other/"
                        + admit(Action.READ, "a", "b", "t").entry().id());
        assertThat(createLance("t").location()).startsWith(root + "/");
        assertThatThrownBy(() -> catalog.createNamespace(admit(Action.CREATE, "c"), Map.of(Entry.STORAGE_ROOT, "x")))
                .hasMessageContaining("no storage root 'x'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "/", "/..", "/../outside", "2/t", "/link/t", "/new/../../outside", "/data-dir/postgres"})
    void refusesLocationsThatAreNotStrictlyInsideARoot(String suffix) throws IOException {
        Files.createSymbolicLink(Files.createDirectories(root).resolve("link"), folder);
        assertThat(outcome(() -> register("t", root + suffix))).isIn("FORBIDDEN", "INVALID_INPUT");
    }

    @Test
    void refusesEverySpellingOfAnOverlap() throws IOException {
        register("t", root + "/a/b");
        Files.createSymbolicLink(root.resolve("link"), Files.createDirectories(root.resolve("a")));
        for (String spelling : List.of("/a", "/a/b", "/a/b/", "/a//b/c", "/link/b", "/a/../a/b")) {
            assertThatThrownBy(() -> register("u", "file:" + root + spelling)).hasMessageContaining("overlaps");
        }
        Stream.of("b0", "b.", "b c", "bb").forEach(sibling -> register(sibling, root + "/a/" + sibling));
    }

    @Test
    void givesNestedFoldersToOneOfManyRacers() {
        List<String> outcomes = Races.run(4, i -> register("t" + i, root + "/x".repeat(i + 1)));
        assertThat(outcomes).containsOnlyOnce("done");
    }

    @Test
    void neverPurgesAFolderThatHeldFilesBefore() {
        var existing = new LocalStore(root.resolve("old"));
        existing.put("precious", new byte[1]);
        assertThatThrownBy(() -> locations.reserve(admit(Action.CREATE, "t"), existing.location()))
                .hasMessageContaining("is not empty");
        register("t", existing.location());
        drops.drop(admit(Action.DROP, "t"), true);
        purges.runDue();
        assertThat(existing.list("")).hasSize(1);
        assertThat(outcome(() -> register("t", existing.location()))).isEqualTo("done");
    }

    @Test
    void keepsADroppedTableWhileAReleasePinsIt() {
        ObjectStore pinned = createLance("pinned");
        Permit permit = admit(Action.DROP, "pinned");
        database.write(Sql.of("INSERT INTO release (name, note, caller) VALUES ('run', '', 'admin')"));
        database.write(Sql.of(
                "INSERT INTO release_table VALUES ('run', ?, 1)", permit.entry().id()));
        drops.drop(permit, true);
        purges.runDue();
        assertThat(pinned.list("")).isNotEmpty();

        database.write(Sql.of("DELETE FROM release WHERE name = 'run'"));
        purges.runDue();
        assertThat(pinned.list("")).isEmpty();
    }

    @Test
    void resumesAPurgeThatWasCutShort() {
        ObjectStore left = createLance("left");
        Permit permit = admit(Action.DROP, "left");
        drops.drop(permit, true);
        database.write(Sql.of(
                "UPDATE parked SET state = 'PURGING', since = now() - interval '2 hours' WHERE entry_id = ?",
                permit.entry().id()));
        assertThatThrownBy(() -> register("t", left.location())).hasMessageContaining("overlaps");
        purges.runDue();
        assertThat(left.list("")).isEmpty();
        assertThat(outcome(() -> register("t", left.location()))).isEqualTo("done");
    }

    @Test
    void opensReferencedFoldersOnlyInsideRootsAndSingleTables() {
        ObjectStore source = createLance("source");
        createLance("clone");
        register("nested", root + "/a/b");
        Permit clone = admit(Action.READ, "clone");
        assertThat(locations.openReferenced(clone, source.location()).stat("_versions/1"))
                .isPresent();
        assertThat(outcome(() -> locations.openReferenced(clone, folder + "/outside")))
                .isEqualTo("FORBIDDEN");
        assertThat(outcome(() -> locations.openReferenced(clone, root + "/a"))).isEqualTo("FORBIDDEN");
    }

    private void register(String name, String location) {
        Permit permit = admit(Action.CREATE, name);
        committer.commit(TableChange.Create.lance(permit, locations.adopt(permit, location), Map.of(), 1));
    }
}
