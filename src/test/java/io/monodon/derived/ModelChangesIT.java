package io.monodon.derived;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.api.lance.Remote;
import io.monodon.testing.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ModelChangesIT {
    private static final String SEARCH = """
            const search = (table, text) => admin("POST", `tables/${args.name}.${table}/search`, { vector: { text }, limit: 1 });
            const finished = async (started) => {
              const last = await ended(await started);
              assert.equal(last.state, "done", JSON.stringify(last));
              return last.result;
            };
            """;

    private final Remote remote = new Remote(Derived.SERVER);

    @AfterEach
    void openTheGate() {
        Derived.MODEL.gate = _ -> 200;
    }

    @Test
    void aColumnMovesToAnotherModelWithItsIndexWhileItIsWrittenAndSearched() {
        Derived.run(remote, SEARCH + """
                const table = await db.createTable("t", [...numbered(0, 300), { id: 300, text: "a young cat" }]);
                await admin("PUT", `entries/${args.name}.t/policy`, { enabled: false });
                await table.addColumns({ computed: [{ name: "vector", valueSql: "embed(text, 'standin')" }, { name: "twice", valueSql: "id * 2" }] });
                await (await table.refreshColumnAsync("vector")).wait();
                await table.createIndex("vector", { config: lancedb.Index.ivfPq({ distanceType: "cosine", numSubVectors: 3 }) });
                await until(async () => (await table.listIndices()).length);
                await finished(admin("POST", `materialized-views/${args.name}.copy`, { query: `SELECT id, vector FROM ${args.name}.t` }));
                const relabel = { updates: [{ path: "vector", metadata: { "monodon:embedding-model": "minilm" } }] };
                assert.match((await (await post("table/t/update_field_metadata", relabel)).json()).error, /cannot change/);
                const embed = (body) => admin("POST", `tables/${args.name}.t/embed`, body);
                assert.match((await embed({ column: "twice" })).error, /not computed by embed/);
                assert.match((await embed({ column: "vector", model: "other" })).error, /no embedding model/);

                const before = await table.version();
                const started = await embed({ column: "vector", model: "minilm" });
                let added = 0;
                for (; !(await admin("GET", `jobs/${started.id}`)).ended; await new Promise((go) => setTimeout(go, 100))) {
                  if (added < 5) await table.add([{ id: 1000 + added++, text: "rain and strong wind" }]);
                  const found = await search("t", "a young cat");
                  assert.ok(found.rows[0]._distance < 0.5, JSON.stringify(found));
                }
                await finished(started);
                await until(async () => await table.countRows("vector IS NOT NULL") === 301 + added);
                assert.equal((await search("t", "kitten")).rows[0].id, 300);
                for (const version of range(before, await table.version() + 1)) {
                  const stats = await (await post("table/t/index/vector_idx/stats", { version })).json();
                  assert.equal(stats.distance_type, "cosine");
                  assert.ok(stats.num_indexed_rows > 300);
                }
                const { columns } = await admin("GET", `tables/${args.name}.t`);
                assert.deepEqual(columns.map((column) => column.name), ["id", "text", "vector", "twice"]);
                assert.deepEqual(["id", "dimension", "long-text"].map((key) => columns[2].metadata[`monodon:embedding-${key}`]),
                  ["all-MiniLM-L6-v2-q", "384", "pooled over windows of 256 tokens"]);
                const [{ vector }] = await rows(table.query().where("id = 300"));
                assert.deepEqual(await ids((await native.openTable("t", [args.name])).query().nearestTo(vector).distanceType("cosine").refineFactor(10).limit(1)), [300]);
                assert.ok(!files(await folderOf("t")).some((file) => file.includes("_staging")));

                await finished(admin("POST", `materialized-views/${args.name}.copy/refresh`, {}));
                assert.equal((await search("copy", "kitten")).rows[0].id, 300);
                """);
    }

    @Test
    void aViewTakesANewQueryAndEmbedsOnlyWhatItMust() {
        Derived.run(remote, SEARCH + """
                await db.createTable("t", ["a young cat", "the price of shares", "rain and wind"].map((text, id) => ({ id, text })));
                const view = await db.createMaterializedView("v", "t", { select: { id: "id", text: "text", vector: "embed(text, 'standin')" }, where: "id < 2" });
                await view.table().createIndex("text", { config: lancedb.Index.fts() });
                await view.table().addColumns([{ name: "mine", valueSql: "1" }]);
                """);
        Derived.MODEL.drain();
        String put = SEARCH + """
                const put = (columns, from = "t") => admin("PUT", `materialized-views/${args.name}.v`, { query: `SELECT ${columns} FROM ${args.name}.${from}` });
                const view = await db.openTable("v");
                """;
        Derived.run(remote, put + """
                assert.match((await put("id", "v")).error, /from itself/);
                assert.match((await put("id AS mine")).error, /was added to the view/);
                assert.match((await put("nothing")).error, /no column/);
                await finished(put("embed(text, 'standin') AS renamed, text, id"));
                assert.deepEqual((await rows(view.query())).map((row) => [row.id, row.renamed[0], row.mine]), [[0, 11, null], [1, 19, null], [2, 13, null]]);
                assert.deepEqual(await ids(view.search("wind", "fts")), [2]);
                """);
        assertThat(Derived.MODEL.drain()).containsExactly("rain and wind");

        Derived.MODEL.gate = _ -> 401;
        Derived.run(remote, put + """
                assert.equal((await ended(await put("id, text, embed(upper(text), 'standin') AS vector"))).state, "failed");
                assert.equal(await view.countRows("renamed IS NOT NULL"), 3);
                const old = await view.version();
                await finished(put("id, text, embed(text, 'minilm') AS vector"));
                assert.equal((await search("v", "kitten")).rows[0].id, 0);
                await (await db.openTable("t")).add([{ id: 3, text: "a steam engine" }]);
                const refresh = () => finished(admin("POST", `materialized-views/${args.name}.v/refresh`, {}));
                assert.equal((await refresh()).rows_written, 1);
                await view.checkout(old);
                await view.restore();
                await refresh();
                assert.equal((await search("v", "locomotive")).rows[0].id, 3);
                assert.deepEqual(await ids((await native.openTable("v", [args.name])).search("engine", "fts")), [3]);
                """);
    }

    @Test
    void aViewCannotBeEditedIntoDisagreeingWithItsQuery() {
        Derived.run(remote, """
                await db.createTable("t", [{ id: 0, text: "a b" }, { id: 1, text: "c" }]);
                const view = await db.createMaterializedView("v", "t", {
                  select: { id: "id", word: "unnest(string_to_array(text, ' '))", v: "embed(word, 'standin')" } });
                const table = view.table();
                const all = async () => (await rows((await db.openTable("v")).query())).map((row) => `${row.id} ${row.word} ${row.v}`).sort();
                const right = await all();
                await table.addColumns({ computed: [{ name: "v2", valueSql: "embed(word, 'minilm')" }] });
                await table.addColumns([{ name: "mine", valueSql: "'x'" }]);
                await until(async () => await table.countRows("v2 IS NOT NULL") === 3);
                const stored = await table.query().select(["id", "word", "v", "__source", "mine"]).toArrow();
                const direct = await native.openTable("v", [args.name]);
                for (const edit of [
                  () => table.dropColumns(["v"]),
                  () => table.dropColumns(["__source"]),
                  () => table.alterColumns([{ path: "v", rename: "old" }]),
                  () => table.alterColumns([{ path: "id", dataType: new arrow.Float32() }]),
                  () => table.update({ values: { word: "z" } }),
                  () => table.add(stored),
                  () => table.add(stored, { mode: "overwrite" }),
                  () => db.createTable("v", numbered(0, 1), { mode: "overwrite" }),
                  () => table.mergeInsert("word").whenMatchedUpdateAll().execute([{ word: "a", id: 9 }]),
                ]) await assert.rejects(edit, /is a materialized view/, `${edit}`);
                // A native client does not pass the reason on.
                await assert.rejects(direct.update({ values: { id: 5 } }));
                await assert.rejects(direct.dropColumns(["v"]));
                assert.deepEqual(await all(), right);
                const unlabel = { updates: [{ path: "v", metadata: { "monodon:embedding-model": null } }] };
                assert.match((await (await post("table/v/update_field_metadata", unlabel)).json()).error, /cannot change/);
                await table.update({ values: { mine: "y" } });
                assert.equal((await view.refresh()).mode, "no_op");
                const clone = await db.cloneTable("clone", await locationOf("v"));
                await clone.update({ values: { word: "z" } });

                await table.delete("word = 'b'");
                await view.refresh();
                assert.deepEqual(await all(), right);
                const path = await import("node:path");
                const inStorage = await lancedb.connect(path.dirname(await folderOf("v")));
                fs.symlinkSync(await folderOf("v"), `${await folderOf("v")}.lance`);
                await (await inStorage.openTable(path.basename(await folderOf("v")))).update({ valuesSql: { id: "7", v: "[0, 0, 0]" } });
                fs.rmSync(`${await folderOf("v")}.lance`);
                assert.notDeepEqual(await all(), right);
                await view.refresh();
                assert.deepEqual(await all(), right);
                """);
    }

    @Test
    @Tag("partner")
    void aChangedModelIsRefusedByNameUntilOneCommandEmbedsAgain() throws IOException, InterruptedException {
        try (Server server = Server.start(Derived.MODEL.settings())) {
            var own = new Remote(server);
            Derived.run(own, """
                    const table = await db.createTable("t", numbered(0, 2));
                    await table.addColumns({ computed: [{ name: "vector", valueSql: "embed(text, 'standin')" }] });
                    await (await table.refreshColumnAsync("vector")).wait();
                    await db.createMaterializedView("v", "t", { select: { vector: "embed(text, 'standin')" } });
                    await db.createTable("own", [{ vector: [1, 2, 3] }]);
                    await post("table/own/update_field_metadata", { updates: [{ path: "vector", metadata: { "monodon:embedding-model": "standin" } }] });
                    """);
            server.stop();
            server.set("MONODON_MODEL_STANDIN_ID", "small-4");
            server.restart();
            Derived.run(own, SEARCH + """
                    const refusal = /'vector' was embedded by small-3 .* 'standin' is now small-4/;
                    const table = await db.openTable("t");
                    await table.add([{ id: 2, text: "new" }]);
                    await assert.rejects((await table.refreshColumnAsync("vector")).wait(), refusal);
                    await assert.rejects((await db.openMaterializedView("v")).refresh({ full: true }), refusal);
                    for (const name of ["t", "v", "own"]) assert.match((await search(name, "row")).error, refusal);
                    """);
            for (List<String> what :
                    List.of(List.of(own.database() + ".t", "vector"), List.of(own.database() + ".v"))) {
                Server.Run run = server.run(
                        Map.of("MONODON_URL", server.url(), "MONODON_KEY", server.key()),
                        Stream.concat(Stream.of("embed"), what.stream()).toArray(String[]::new));
                assertThat(run.status()).as(run.output()).isZero();
            }
            Derived.run(own, SEARCH + """
                    for (const name of ["t", "v"]) {
                      assert.deepEqual((await rows((await db.openTable(name)).query())).map((row) => row.vector[2]), [2, 2, 2]);
                      assert.equal((await search(name, "new")).rows[0]._distance, 0);
                    }
                    """);
        }
    }

    @Test
    @Tag("partner")
    void aMoveThatIsCancelledGoesOnWhereItStopped() {
        Derived.run(remote, """
                const table = await db.createTable("t", numbered(0, 1));
                await admin("PUT", `entries/${args.name}.t/policy`, { enabled: false });
                for (const id of range(1, 8)) await table.add(numbered(id, id + 1));
                await table.addColumns({ computed: [{ name: "vector", valueSql: "embed(text, 'minilm')" }] });
                await (await table.refreshColumnAsync("vector")).wait();
                """);
        Derived.MODEL.drain();
        Derived.MODEL.gate = _ -> {
            LockSupport.parkNanos(Duration.ofMillis(3500).toNanos());
            return 200;
        };
        String embed = SEARCH + """
                const started = await admin("POST", `tables/${args.name}.t/embed`, { column: "vector", model: "standin" });
                """;
        Derived.run(remote, embed + """
                const folder = await folderOf("t");
                await until(() => files(folder).filter((file) => /_staging.*manifest$/.test(file)).length > 1);
                await admin("POST", `jobs/${started.id}/cancel`);
                assert.equal((await ended(started)).state, "cancelled");
                assert.equal((await search("t", "row 7")).rows[0].id, 7);
                """);
        Derived.MODEL.gate = _ -> 200;
        Derived.run(remote, embed + "assert.equal((await finished(started)).rows_assigned, 8);");
        assertThat(Derived.MODEL.drain()).containsOnlyOnce("row 0", "row 1", "row 2", "row 7");
    }
}
