package io.monodon.derived;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.api.lance.Remote;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ComputedColumnsIT {
    private final Remote remote = new Remote(Derived.SERVER);

    @Test
    void fillsRowsUnaskedAndWritesOnlyTheNewColumn() {
        Derived.run(remote, """
                const table = await db.createTable("t", numbered(0, 100));
                const data = `${await folderOf("t")}/data`;
                const [first] = files(data);
                const before = fs.readFileSync(first);
                await table.addColumns({ computed: [{ name: "loud", valueSql: "upper(text)" }, { name: "twice", valueSql: "id * 2" }] });
                const right = (count) => until(async () => await table.countRows("loud = upper(text) AND twice = id * 2") === count);
                await right(100);
                assert.equal(files(data).length, 3);
                assert.deepEqual(fs.readFileSync(first), before);
                assert.ok(files(data).filter((file) => file !== first).every((file) => !fs.readFileSync(file).includes("row 1")));

                const neverWrong = async () => assert.equal(await table.countRows("loud <> upper(text) OR twice <> id * 2"), 0);
                await table.add(numbered(100, 110));
                await table.update({ where: "id < 5", values: { text: "changed" } });
                await neverWrong();
                await table.mergeInsert("id").whenMatchedUpdateAll().whenNotMatchedInsertAll()
                  .execute([{ id: 7, text: "upserted" }, { id: 200, text: "new" }]);
                await neverWrong();
                await right(111);

                const direct = await native.openTable("t", [args.name]);
                assert.deepEqual(await rows(direct.query().where("id = 7")), [{ id: 7, text: "upserted", loud: "UPSERTED", twice: 14 }]);
                await direct.update({ where: "id = 8", values: { text: "native" } });
                await right(111);
                await job("t", "maintain", { steps: ["compact"] });
                await table.add(numbered(300, 301));
                await right(112);

                await table.branches().then((branches) => branches.create("dev")).then(async (dev) => {
                  await dev.add(numbered(400, 401));
                  await until(async () => await dev.countRows("twice = 800") === 1);
                });
                """);
    }

    @Test
    void reportsARowThatFailsAndFillsTheRest() {
        Derived.run(remote, """
                const table = await db.createTable("t", range(0, 50).map((id) => ({ id, text: id === 17 ? "seventeen" : id === 3 ? null : `${id}` })));
                await table.addColumns({ computed: [{ name: "number", valueSql: "CAST(text AS int)" }] });
                const backfill = await table.refreshColumnAsync("number");
                await backfill.wait();
                assert.deepEqual(await ids(table.query().where("number IS NULL")), [3, 17]);
                assert.equal((await admin("GET", `jobs/${backfill.id}`)).result.rows_failed, 1);
                const { records } = await table.functionErrors({ jobId: backfill.id });
                assert.deepEqual(records.map((record) => [record.column, record.rowOffset]), [["number", 17]]);
                assert.match(records[0].errorMessage, /seventeen/);
                await table.update({ where: "id = 17", values: { text: "17" } });
                await until(async () => await table.countRows("number = id") === 49);
                """);
        assertThat(Derived.get(Derived.SERVER.request(), "tables/" + remote.database() + ".t/errors")
                        .path("items"))
                .isNotEmpty();
    }

    @Test
    void refusesWhatWouldMakeAValueWrong() {
        Derived.run(remote, """
                const table = await db.createTable("t", numbered(0, 3));
                const declare = (name, valueSql) => table.addColumns({ computed: [{ name, valueSql }] });
                await declare("loud", "upper(text)");
                await assert.rejects(table.add([{ id: 9, text: "a", loud: "b" }]), /is computed/);
                await assert.rejects(table.mergeInsert("id").whenMatchedUpdateAll().execute([{ id: 1, text: "a", loud: "b" }]), /is computed/);
                await assert.rejects(table.update({ values: { loud: "b" } }), /is computed/);
                await assert.rejects(table.dropColumns(["text"]), /'loud' reads it/);
                await assert.rejects(table.alterColumns([{ path: "text", rename: "other" }]), /'loud' reads it/);
                await assert.rejects(table.alterColumns([{ path: "loud", dataType: new arrow.LargeUtf8() }]), /keeps its expression's type/);
                await assert.rejects(declare("x", "lower(loud)"), /cannot read the computed column/);
                await assert.rejects(declare("x", "now()"), /whose value changes/);
                await assert.rejects(declare("x", "embed(text, 'other')"), /choose from minilm, standin/);
                await assert.rejects(declare("x", "embed(id, 'minilm')"), /where string is needed/);
                await assert.rejects(table.addColumns([{ name: "x", valueSql: "embed(text, 'minilm')" }]), /whole expression of a computed column/);
                await assert.rejects(table.refreshColumnAsync("text"), /is not computed/);
                await table.alterColumns([{ path: "loud", rename: "shout" }]);
                await table.add(numbered(3, 4));
                await until(async () => await table.countRows("shout = upper(text)") === 4);
                await table.dropColumns(["text", "shout"]);
                """);
    }

    @Test
    void embedsOnlyTheTextsThatChange() {
        Derived.MODEL.drain();
        String settle = "await (await table.refreshColumnAsync('vector')).wait();";
        Derived.run(remote, """
                const table = await db.createTable("t", ["cat", "dog", "cat", " ", null, "poison"].map((text, id) => ({ id, text, n: 0 })));
                await table.addColumns({ computed: [{ name: "vector", valueSql: "embed(text, 'standin')" }] });
                """ + settle + """
                assert.deepEqual((await rows(table.query())).map((row) => row.vector), [[3, 99, 1], [3, 100, 1], [3, 99, 1], null, null, null]);
                await table.delete("id = 5");
                """);
        assertThat(Derived.MODEL.drain())
                .filteredOn(text -> !text.equals("test"))
                .containsExactlyInAnyOrder("cat", "dog");
        Derived.run(remote, """
                const table = await db.openTable("t");
                await table.update({ values: { n: 1 } });
                await table.mergeInsert("id").whenMatchedUpdateAll().execute([{ id: 0, text: "cat", n: 2 }, { id: 1, text: "horse", n: 2 }]);
                """ + settle + """
                assert.deepEqual((await rows(table.query().where("id = 1")))[0].vector, [5, 104, 1]);
                """);
        assertThat(Derived.MODEL.drain()).containsExactly("horse");

        Derived.run(remote, """
                const table = await db.createTable("wide", numbered(0, 20));
                await table.addColumns({ computed: [{ name: "vector", valueSql: "embed(text, 'standin')" }] });
                """ + settle);
        Derived.MODEL.drain();
        Derived.run(remote, """
                const table = await db.openTable("wide");
                const direct = await native.openTable("wide", [args.name]);
                await direct.mergeInsert("id").whenMatchedUpdateAll().execute([{ id: 1, text: "mule" }]);
                """ + settle);
        assertThat(Derived.MODEL.drain()).containsExactly("mule");
    }

    @Test
    void searchesByPlainTextWithTheBuiltInModel() {
        Derived.run(remote, """
                const texts = ["a young cat", "the price of shares fell", "rain and strong wind", "word ".repeat(3000), "\\u0000"];
                const table = await db.createTable("t", texts.map((text, id) => ({ id, text })));
                const search = (vector) => admin("POST", `tables/${args.name}.t/search`, { vector, columns: ["id"], limit: 1 });
                assert.match((await search({ text: "kitten" })).error, /No column was made by embed/);
                await table.addColumns({ computed: [{ name: "my vector", valueSql: "embed(text, 'minilm')" }] });
                await (await table.refreshColumnAsync("my vector")).wait();
                assert.equal(await table.countRows("id < 4 AND `my vector` IS NOT NULL"), 4);
                for (const [id, text] of ["kitten", "stock market", "stormy weather"].entries()) {
                  assert.equal((await search({ text })).rows[0].id, id);
                }
                assert.match((await search({ text: " " })).error, /blank/);
                """);
        assertThat(Derived.get(Derived.SERVER.request(), "models").findValuesAsText("dimension"))
                .containsExactly("384", "3");
    }

    @Test
    @Tag("partner")
    void resumesAfterACrashWithoutEmbeddingWhatWasCommitted() throws InterruptedException {
        var stuck = new CountDownLatch(1);
        Derived.MODEL.gate = texts -> {
            // The first fragment takes long enough to be committed by itself, and the second is never answered.
            if (texts.contains("row 10")) {
                stuck.countDown();
            }
            LockSupport.parkNanos(Duration.ofMillis(2100).toNanos());
            return texts.contains("row 10") ? 503 : 200;
        };
        try {
            Derived.run(remote, """
                    const table = await db.createTable("t", numbered(0, 10));
                    await admin("PUT", `entries/${args.name}.t/policy`, { enabled: false });
                    await table.add(numbered(10, 20));
                    await table.addColumns({ computed: [{ name: "vector", valueSql: "embed(text, 'standin')" }] });
                    """);
            assertThat(stuck.await(1, TimeUnit.MINUTES)).isTrue();
            Derived.SERVER.kill();
        } finally {
            Derived.MODEL.gate = _ -> 200;
        }
        Derived.MODEL.drain();
        Derived.SERVER.restart();
        Derived.run(remote, """
                const table = await db.openTable("t");
                await until(async () => await table.countRows("vector IS NOT NULL") === 20);
                """);
        assertThat(Derived.MODEL.drain())
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(10, 20).mapToObj(id -> "row " + id).toList());
    }

    @Test
    void neverServesAValueWhoseInputANativeClientChanged() {
        Derived.run(remote, """
                for (const [name, table] of [["stable", await db.createTable("stable", numbered(0, 6))], ["plain", await withoutStableIds("plain", numbered(0, 6))]]) {
                  await admin("PUT", `entries/${args.name}.${name}/policy`, { enabled: false });
                  await admin("PUT", `tables/${args.name}.${name}/backfill/settings`, { auto_backfill: false });
                  await table.addColumns({ computed: [{ name: "loud", valueSql: "upper(text)" }] });
                  const backfill = async () => (await table.refreshColumnAsync("loud")).wait();
                  await backfill();
                  await table.createIndex("loud");
                  const direct = await native.openTable(name, [args.name]);
                  const served = async (nulls) => {
                    const fresh = await db.openTable(name);
                    assert.deepEqual(await ids(fresh.query().where("loud <> upper(text) OR loud = 'ROW 1'")), []);
                    assert.deepEqual((await ids(fresh.query().where("loud = 'ROW 1'"))), []);
                    assert.deepEqual((await ids(fresh.query().where("loud IS NULL"))).sort(), nulls);
                    await direct.checkoutLatest();
                  };
                  await direct.update({ where: "id = 1", values: { text: "updated" } });
                  await served([1]);
                  await direct.update({ where: "id = 1", values: { id: 7 } });
                  await direct.delete("id = 0");
                  await served([7]);
                  await table.update({ where: "id = 7", values: { id: 1 } });
                  await served([1]);
                  await backfill();
                  await served([]);
                  await direct.optimize();
                  await served([]);
                  await direct.update({ where: "id = 2", values: { text: "compacted" } });
                  await direct.optimize();
                  assert.equal(await table.countRows("loud <> upper(text)"), 0);
                  await backfill();
                  await served([]);
                  await direct.mergeInsert("id").whenMatchedUpdateAll().execute([{ id: 3, text: "upserted" }]);
                  assert.equal(await table.countRows("loud <> upper(text)"), 0);
                  await backfill();
                  await served([]);
                  assert.equal(await direct.countRows("loud = upper(text)"), 5);
                }
                """);
    }

    @Test
    void stopsABackfillThatIsCancelledAfterACommit() {
        Derived.MODEL.gate = _ -> {
            LockSupport.parkNanos(Duration.ofMillis(1100).toNanos());
            return 200;
        };
        try {
            Derived.run(remote, """
                    const table = await db.createTable("t", numbered(0, 1));
                    await admin("PUT", `entries/${args.name}.t/policy`, { enabled: false });
                    await admin("PUT", `tables/${args.name}.t/backfill/settings`, { auto_backfill: false });
                    for (const id of range(1, 12)) await table.add(numbered(id, id + 1));
                    await table.addColumns({ computed: [{ name: "vector", valueSql: "embed(text, 'standin')" }] });
                    const started = await table.refreshColumnAsync("vector");
                    await until(() => table.countRows("vector IS NOT NULL"));
                    await admin("POST", `jobs/${started.id}/cancel`);
                    assert.equal((await ended(started)).state, "cancelled");
                    assert.ok(await table.countRows("vector IS NULL") > 0);
                    """);
        } finally {
            Derived.MODEL.gate = _ -> 200;
        }
    }

    @Test
    void showsAnExpressionOnlyToThoseWhoReadOrManageTheTable() {
        Derived.run(remote, """
                const table = await db.createTable("t", numbered(0, 1));
                await table.addColumns({ computed: [{ name: "digest", valueSql: "sha256('pepper' || text)" }] });
                """);
        String table = remote.database() + ".t";
        Principal caller = Principal.create(Derived.SERVER).with(table, "describe");
        Supplier<List<String>> seen = () -> List.of(
                caller.request().get("/api/v1/tables/" + table).asString(),
                Sandbox.post(
                                caller.request(),
                                "/v1/table/" + remote.database() + "$t/describe",
                                Map.of("load_detailed_metadata", true))
                        .asString());
        assertThat(seen.get())
                .allSatisfy(reply -> assertThat(reply).contains("digest").doesNotContain("pepper"));
        caller.with(table, "read");
        assertThat(seen.get()).allSatisfy(reply -> assertThat(reply).contains("pepper"));
    }
}
