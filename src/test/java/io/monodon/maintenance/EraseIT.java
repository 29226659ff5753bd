package io.monodon.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.api.lance.Remote;
import io.monodon.testing.ByteSearch;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("partner")
class EraseIT {
    private static final String PRELUDE = """
            const done = async (started) => {
              const last = await ended(await started);
              assert.equal(last.state, "done", JSON.stringify(last));
              return last.result;
            };
            const named = (text) => text.replaceAll("NS", args.name);
            const view = (name, query, more) => done(admin("POST", named(`materialized-views/NS.${name}`), { query: named(query), ...more }));
            const exportTo = (from, to, more) => done(admin("POST", named(`tables/NS.${from}/export`), { to: named(`NS.${to}`), ...more }));
            const erase = (table, filter, more) => admin("POST", named(`entries/NS.${table}/erase`), { filter, ...more });
            const blockers = async (started) => {
              const last = await ended(await started);
              assert.ok(last.state === "failed" && last.result, JSON.stringify(last));
              return last.result.blockers.map((each) => each.replaceAll(args.name, "NS"));
            };
            const count = async (table) => (await admin("GET", named(`tables/NS.${table}`))).rows;
            const { secret } = args;
            const people = ["ann", secret, "bob"].map((name, id) => ({ id, name, note: `about ${name}` }));
            """;

    private static Server server;

    private final Remote remote = new Remote(server);

    /// It sorts last and is short, so that it is a column's bound.
    private final String secret =
            "zz" + UUID.randomUUID().toString().replaceAll("[-\\d]", "q").substring(0, 12);

    @TempDir
    private Path folder;

    @BeforeAll
    static void start() {
        server = Server.start(Map.of());
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private JsonNode run(String code) {
        return Upkeep.run(remote, PRELUDE + code, Map.of("secret", secret));
    }

    private List<String> holders() throws IOException {
        return ByteSearch.holders(server.warehouse(), secret);
    }

    private boolean isInTheDatabase() throws IOException, InterruptedException {
        Path dump = folder.resolve(UUID.randomUUID() + ".zip");
        Server.Run backup = server.run(Map.of(), "backup", dump.toString());
        assertThat(backup.status()).as(backup.output()).isZero();
        return !ByteSearch.holders(dump, secret).isEmpty();
    }

    @Test
    void leavesTheValueInNothingThatWasMadeFromTheTable() throws IOException, InterruptedException {
        JsonNode folders = run("""
                const table = await db.createTable("t", people);
                await table.addColumns({ computed: [{ name: "number", valueSql: "CAST(name AS int)" }] });
                await (await table.refreshColumnAsync("number")).wait();
                await table.delete(`name = '${secret}' AND id = 9`);
                await view("same", "SELECT id, name, CAST(name AS int) AS number FROM NS.t", { auto_refresh: true });
                await view("words", "SELECT unnest(string_to_array(note, ' ')) AS word FROM NS.t");
                await view("deep", "SELECT word || '!' AS id FROM NS.words");
                await (await db.openTable("deep")).createIndex("id", { config: lancedb.Index.fts() });
                await (await db.openTable("deep")).createIndex("id", { config: lancedb.Index.btree(), name: "exact" });
                await exportTo("t", "whole");
                await exportTo("t", "whole", { replace: true });
                await exportTo("t", "names", { columns: ["name"] });
                await exportTo("deep", "far");
                await view("back", "SELECT name AS who FROM NS.whole");
                const clone = await db.cloneTable("clone", await locationOf("t"));
                await clone.update({ values: { note: "copied" } });
                await table.update({ where: "id = 1", values: { name: "renamed", note: "none" } });
                await table.add([{ id: 3, name: "cy", note: "too new for the views" }]);
                return Promise.all(["t", "same", "words", "deep", "whole", "names", "far", "back", "clone"].map(folderOf));
                """);
        List<String> before = holders();
        folders.forEach(each -> assertThat(before).anyMatch(file -> file.contains(each.asText())));
        assertThat(before)
                .anyMatch(file -> file.endsWith(".manifest"))
                .anyMatch(file -> file.contains("_indices"))
                .anyMatch(file -> file.endsWith(".avro"))
                .anyMatch(file -> file.endsWith(".parquet"));
        assertThat(isInTheDatabase()).isTrue();

        run("""
                const would = await done(erase("t", "id = 1", { dry_run: true }));
                assert.deepEqual([would.followed.length, would.blockers, await count("deep")], [8, [], 6]);
                const result = await done(erase("t", "id = 1"));
                assert.deepEqual([result.rows, result.blockers], [1, []]);
                const counts = await Promise.all(["t", "same", "words", "deep", "whole", "names", "far", "back", "clone"].map(count));
                // Other rows have the word "about" too, so the export keeps it.
                assert.deepEqual(counts, [3, 3, 9, 9, 2, 2, 5, 2, 2]);
                assert.equal((await rows((await native.openTable("deep", [args.name])).search("bob", "fts"))).length, 1);

                """);
        assertThat(holders()).isEmpty();
        assertThat(isInTheDatabase()).isFalse();
    }

    @Test
    void findsWhatARowWasBeforeItMatchedTheFilter() throws IOException {
        run("""
                const table = await db.createTable("t", people);
                await exportTo("t", "e");
                await db.cloneTable("clone", await locationOf("t"));
                await (await table.tags()).create("old", 1);
                await table.update({ where: "id = 1", values: { name: "leaving", note: "" } });
                assert.deepEqual(await blockers(erase("t", "name = 'leaving'")), ["tag old"]);
                assert.deepEqual([await count("e"), await count("clone")], [2, 2]);
                await (await table.tags()).delete("old");
                await done(erase("t", "name = 'leaving'"));
                """);
        assertThat(holders()).isEmpty();
    }

    @Test
    void sparesTheRowThatHasTheSameIdInAClone() throws IOException {
        run("""
                const table = await db.createTable("t", people.slice(0, 1));
                const early = await db.cloneTable("early", await locationOf("t"));
                await early.add(people.slice(2));
                await table.add(people.slice(1, 2));
                await db.cloneTable("late", await locationOf("t"));
                assert.match(JSON.stringify(await erase("t", "_rowoffset = 1")), /erase by a key/);
                assert.deepEqual(await blockers(erase("t", "_rowid = 1")), ["untraced rows of clone NS.early"]);
                assert.deepEqual([await count("t"), await count("early"), await count("late")], [1, 2, 1]);
                """);
        assertThat(holders()).isEmpty();
    }

    @Test
    void namesWhatItMayNotTouchAndEndsWellOnceThatIsGone() throws IOException {
        String space = remote.database();
        run("""
                await db.createTable("t", people.slice(0, 1));
                await view("v", "SELECT id, name FROM NS.t");
                await (await (await db.openTable("v")).tags()).create("harmless", 2);
                await (await db.openTable("t")).add(people.slice(1));
                await done(admin("POST", named("materialized-views/NS.v/refresh"), {}));
                await view("gone", "SELECT note FROM NS.t");
                await exportTo("gone", "orphan");
                await exportTo("t", "e");
                await db.dropTable("gone");
                await admin("POST", "releases", { name: args.name, tables: [{ id: named("NS.v") }, { id: named("NS.e") }] });
                await post("table/v/branches/create", { name: "side" });
                fs.writeFileSync(`${await folderOf("t")}/data/stray.lance`, secret);
                assert.deepEqual(await blockers(erase("v", "id = 1")), ["branch side", "release NS", "source of the view"]);
                """);
        Principal clerk = Principal.create(server).with(space + ".t", "write").with(space + ".e", "read");
        String job = Sandbox.post(
                        clerk.request(),
                        "/api/v1/entries/" + space + ".t/erase",
                        Map.of("filter", "name = '" + secret + "'"))
                .path("id");
        assertThat(run("return blockers({ id: '" + job + "' });").toString())
                .contains("export NS.e (you may not write it)", "(hidden from you)", "uncommitted file data/stray")
                .doesNotContain("NS.v", "NS.gone");
        assertThat(Principal.create(server)
                        .with(space + ".t", "write")
                        .request()
                        .get("/api/v1/jobs/" + job)
                        .asString())
                .contains("failed")
                .doesNotContain(space + ".e");

        run("""
                assert.deepEqual(await blockers(erase("t", `name = '${secret}'`)), ["branch side of view NS.v",
                  "release NS of export NS.e", "release NS of view NS.v", "uncommitted file data/stray", "view NS.gone (dropped)"]);
                await fetch(`${args.url}/api/v1/releases/${args.name}`, { method: "DELETE", headers: { "x-api-key": args.key } });
                await post("table/v/branches/delete", { name: "side" });
                age(await folderOf("t"));
                """);
        server.purge(space + ".gone");
        run("""
                assert.deepEqual(await blockers(erase("t", `name = '${secret}'`)), ["untraced rows of table NS.orphan"]);
                await done(erase("orphan", `note LIKE '%${secret}'`));
                await done(erase("t", `name = '${secret}'`));
                assert.deepEqual(Object.keys(await (await (await db.openTable("v")).tags()).list()), ["harmless"]);
                """);
        assertThat(holders()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "3"})
    void erasesAnIcebergTableWithItsDeletesBoundsStatisticsAndPartitions(String format)
            throws IOException, InterruptedException {
        run("await db.createTable('first', people.slice(0, 1));");
        var schema = new org.apache.iceberg.Schema(
                Types.NestedField.required(1, "id", Types.LongType.get()),
                Types.NestedField.optional(2, "name", Types.StringType.get()));
        try (RESTCatalog catalog = Iceberg.connect(server)) {
            Table table = catalog.buildTable(TableIdentifier.of(remote.database(), "i"), schema)
                    .withProperties(Map.of("format-version", format, "write.summary.partition-limit", "10"))
                    .create();
            var rows = new IcebergRows(table);
            BiFunction<Long, String, Record> row =
                    (id, name) -> GenericRecord.create(schema).copy("id", id, "name", name);
            rows.append(List.of(row.apply(1L, "ann")));
            table.manageSnapshots()
                    .createTag("before", table.currentSnapshot().snapshotId())
                    .commit();
            rows.append(
                    List.of(row.apply(2L, "bob"), row.apply(3L, secret), row.apply(4L, "cy"), row.apply(5L, "dee")));
            rows.deleteFirstRow(rows.files().stream()
                    .filter(task -> task.file().recordCount() == 4)
                    .findFirst()
                    .orElseThrow());
            rows.deleteById(5);
            table.updateSpec().addField("name").commit();
            rows.append(List.of(row.apply(6L, secret), row.apply(7L, "eve")));
            long last = table.currentSnapshot().snapshotId();
            Path statistics = Files.writeString(
                    Path.of(table.location().replaceFirst("^file:", ""), "metadata", "sketch.stats"), secret);
            table.updateStatistics()
                    .setStatistics(new GenericStatisticsFile(last, statistics.toString(), 14, 1, List.of()))
                    .commit();
            table.manageSnapshots().createBranch("side", last).commit();
            List<String> kept = rows.read().stream()
                    .filter(each -> !each.contains(secret))
                    .map(each -> each.split(",", -1)[0])
                    .toList();
            assertThat(holders())
                    .anyMatch(file -> file.endsWith(".metadata.json") && !file.contains(secret))
                    .anyMatch(file -> file.endsWith("name=" + secret));

            run("""
                    await view("v", "SELECT name AS who FROM NS.i");
                    assert.match((await erase("i", "nothing = 1")).error, /nothing/);
                    assert.deepEqual(await blockers(erase("i", `name = '${secret}'`)), ["branch side"]);
                    """);
            table.refresh();
            table.manageSnapshots().removeBranch("side").commit();
            Server.Run erased = server.run(
                    Map.of("MONODON_URL", server.url(), "MONODON_KEY", server.key()),
                    "erase",
                    remote.database() + ".i",
                    "name = '" + secret + "'");
            assertThat(erased.status()).as(erased.output()).isZero();
            assertThat(holders()).isEmpty();
            assertThat(rows.read()).map(each -> each.split(",", -1)[0]).isEqualTo(kept);
            assertThat(table.refs()).containsKey("before");
            assertThat(run("return count('v');").asInt()).isEqualTo(kept.size());
        }
    }
}
