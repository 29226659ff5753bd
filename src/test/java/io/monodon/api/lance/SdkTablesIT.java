package io.monodon.api.lance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Ids;
import io.monodon.testing.Server;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// The unmodified SDK over `db://`: tables, inserts, history and errors.
class SdkTablesIT {
    private final Remote remote = new Remote(Server.shared());

    @Test
    void createsListsOpensAndDrops() {
        String location = remote.run("""
                assert.deepEqual(await db.tableNames(), []);
                const table = await db.createTable("t", numbered(0, 3));
                assert.equal((await table.add(numbered(3, 5))).version, 2);
                assert.deepEqual(await rows((await (await connect()).openTable("t")).query()), numbered(0, 5));
                assert.equal(await table.countRows("id > 2"), 2);

                await assert.rejects(db.createTable("t", numbered(0, 1)), /already exists/);
                assert.equal(await (await db.createTable("t", numbered(0, 1), { existOk: true })).countRows(), 5);
                assert.equal(await (await db.createTable("t", [{ other: true }], { mode: "overwrite" })).version(), 3);
                await db.renameTable("t", "u");
                assert.deepEqual(await db.tableNames(), ["u"]);
                const location = await locationOf("u");
                await db.dropTable("u");
                await assert.rejects(db.openTable("u"), /not found/);
                return location;""").asText();
        remote.server().purge(remote.database());
        assertThat(Path.of(location)).startsWithRaw(remote.server().warehouse()).doesNotExist();
    }

    @Test
    void creationsThatMayMeetATableAllSucceed() {
        remote.run("""
                const made = await Promise.all(range(0, 4).map((id) => db.createTable("t", numbered(id, id + 1), { mode: "overwrite" })));
                assert.equal(await made[0].version(), 4);
                await assert.rejects(db.createTable("t", [{ other: 1 }], { existOk: true }), /does not match/);
                await post("table/declared/declare");
                assert.equal(await (await db.createTable("declared", numbered(0, 2), { existOk: true })).countRows(), 2);""");
    }

    @Test
    void aDictionaryMayGatherMoreValuesThanItsKeysCanNumber() {
        JsonNode values = remote.run("""
                const type = new arrow.Dictionary(new arrow.Utf8(), new arrow.Int8());
                const words = (from) => new arrow.Table({ word: arrow.vectorFromArray(range(from, from + 100).map(String), type) });
                const table = await db.createTable("t", words(0));
                await table.add(words(100));
                return (await rows(table.query())).map((row) => Number(row.word));""");
        assertThat(Ids.of(values)).isEqualTo(Ids.range(0, 200));
    }

    @Test
    void listsEachTableOnceByTokenAndByLastName() {
        JsonNode pages = remote.run("""
                for (const n of range(10, 25)) await db.createEmptyTable(`t${n}`, new arrow.Schema([new arrow.Field("id", new arrow.Int32())]));
                const byToken = [], byName = [];
                let pageToken;
                do {
                  const page = await db.listTables({ limit: 5, pageToken });
                  byToken.push(...page.tables);
                  pageToken = page.pageToken;
                } while (pageToken);
                for (const _ of range(0, 4)) byName.push(...(await db.tableNames({ limit: 5, startAfter: byName.at(-1) })));
                return [byToken, byName];""");
        assertThat(pages)
                .allSatisfy(names -> assertThat(names)
                        .extracting(JsonNode::asText)
                        .isEqualTo(
                                IntStream.range(10, 25).mapToObj(n -> "t" + n).toList()));
    }

    @Test
    void nestsNamespacesBelowTheDatabase() {
        remote.run("""
                await db.createNamespace(["a b"], { properties: { team: "x" } });
                await db.createNamespace(["a b"], { mode: "exist_ok" });
                await db.createTable("t", numbered(0, 2), ["a b"]);
                assert.deepEqual((await db.listNamespaces()).namespaces, ["a b"]);
                assert.deepEqual((await db.describeNamespace(["a b"])).properties, { team: "x" });
                assert.equal(await (await native.openTable("t", [args.name, "a b"])).countRows(), 2);
                await assert.rejects(db.dropNamespace(["a b"]), /not empty/);
                await db.dropNamespace(["a b"], { behavior: "cascade" });
                await db.dropNamespace(["a b"], { mode: "skip" });
                assert.deepEqual((await db.listNamespaces()).namespaces, []);""");
    }

    @Test
    void keepsEveryTypeThatTheSdkCanSend() {
        remote.run("""
                const { Field } = arrow;
                const item = (type) => new Field("item", type, true);
                const columns = {
                  flag: [new arrow.Bool(), true], small: [new arrow.Int8(), -3], big: [new arrow.Uint64(), 2n ** 63n],
                  half: [new arrow.Float16(), 1.5], real: [new arrow.Float64(), -0.25], text: [new arrow.Utf8(), "żółć"],
                  long: [new arrow.LargeUtf8(), "x".repeat(1000)], bytes: [new arrow.Binary(), Buffer.from([0, 255])],
                  fixed: [new arrow.FixedSizeBinary(2), Buffer.from([1, 2])], day: [new arrow.DateDay(), new Date(86400000)],
                  at: [new arrow.TimestampMicrosecond("+05:30"), 1700000000000],
                  vector: [new arrow.FixedSizeList(3, item(new arrow.Float32())), [1, 2, 3]],
                  tags: [new arrow.List(item(new arrow.Utf8())), ["a", null]],
                  point: [new arrow.Struct([new Field("x", new arrow.Int32(), true)]), { x: 1 }],
                  kind: [new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32()), "cat"],
                };
                const schema = new arrow.Schema(Object.entries(columns).map(([name, [type]]) => new Field(name, type, true, new Map([["note", name]]))));
                const data = [0, 1].map((n) => Object.fromEntries(Object.entries(columns).map(([name, [, value]]) => [name, n ? null : value])));
                const [ours, theirs] = await Promise.all([db, embedded].map(async (side) => {
                  await side.createTable("t", data, { schema });
                  const table = await (side === db ? await connect() : side).openTable("t");
                  await table.add(data);
                  const fields = (await table.schema()).fields.map((field) => [`${field}`, field.metadata]);
                  return { fields, rows: await rows(table.query()) };
                }));
                assert.deepEqual(ours, theirs);
                assert.deepEqual(await rows((await native.openTable("t", [args.name])).query()), theirs.rows);""");
    }

    @Test
    void buildsAPermutation() {
        remote.run("""
                const table = await db.createTable("t", numbered(0, 10));
                const permutation = await lancedb.permutationBuilder(table).filter("id >= 4").shuffle({ seed: 1 }).execute();
                assert.equal(await permutation.countRows(), 6);""");
    }

    @Test
    void travelsInTimeWithTagsAndBranches() {
        remote.run("""
                const table = await db.createTable("t", numbered(0, 1));
                await table.add(numbered(1, 2));
                const tags = await table.tags();
                assert.deepEqual(await tags.list(), {});
                await tags.create("first", 2);
                await assert.rejects(tags.create("first", 1), /already exists/);
                await tags.update("first", 1);
                assert.equal((await tags.list()).first.version, 1);

                const branch = await (await table.branches()).create("dev");
                await branch.add(numbered(7, 8));
                assert.deepEqual(await ids(branch.query()), [0, 1, 7]);
                assert.equal((await (await table.branches()).list()).dev.parentVersion, 2);

                await (await branch.tags()).create("elsewhere", 2);
                await assert.rejects(table.checkout("elsewhere"), /is on branch 'dev'/);
                await tags.delete("elsewhere");

                await table.checkout("first");
                assert.deepEqual(await ids(table.query()), [0]);
                await table.restore();
                assert.deepEqual(await ids(table.query()), [0]);
                const theirs = await (await native.openTable("t", [args.name])).listVersions();
                const times = (versions) => versions.map(({ version, timestamp }) => [version, timestamp]);
                assert.deepEqual(times(await table.listVersions()), times(theirs));
                assert.equal(theirs.length, 3);

                await assert.rejects(table.checkout(9), /Version 9 does not exist/);
                await tags.delete("first");
                await assert.rejects(table.checkout("first"), /Tag 'first' does not exist/);
                await (await table.branches()).delete("dev");
                await assert.rejects(branch.countRows(), /Branch 'dev' does not exist/);
                assert.deepEqual((await table.stats()).fragmentStats.lengths, { min: 1, max: 1, mean: 1, p25: 1, p50: 1, p75: 1, p99: 1 });""");
    }

    @Test
    void aCloneOutlivesItsSourceAndThenFreesItsFiles() {
        remote.run("""
                const source = await db.createTable("source", numbered(0, 3));
                await source.add(numbered(3, 4));
                const location = await locationOf("source");
                const clone = await db.cloneTable("clone", location, { sourceVersion: 1 });
                await clone.add(numbered(9, 10));
                await db.dropTable("source");
                const second = await db.cloneTable("second", await locationOf("clone"));
                await db.dropTable("clone");
                assert.deepEqual(await ids(second.query()), [0, 1, 2, 9]);
                assert.deepEqual(await ids((await native.openTable("second", [args.name])).query()), [0, 1, 2, 9]);
                await db.dropTable("second");
                const admin = (method, path) => fetch(`${args.url}/api/v1/${path}`, { method, headers: { "x-api-key": args.key } });
                const { items } = await (await admin("GET", `dropped?within=${args.name}`)).json();
                assert.equal((await admin("DELETE", `dropped/${items.at(-1).uuid}`)).status, 409);
                for (const { uuid } of items) assert.equal((await admin("DELETE", `dropped/${uuid}`)).status, 204);
                assert.ok(!fs.existsSync(location));
                await assert.rejects(db.cloneTable("outside", "/etc"), /not under a storage root/);""");
    }

    @Test
    void aLargeInsertGoesInPartsAndCommitsOnce() {
        JsonNode result = remote.run("""
                const column = (count) => arrow.tableFromArrays({ id: Int32Array.from({ length: count }, (_, n) => n) });
                const table = await db.createTable("t", column(1));
                const parts = new arrow.Table(range(0, 6).flatMap(() => column(500_000).batches));
                const { version } = await table.add(parts);
                return { version, rows: await table.countRows(), uploads: fs.existsSync(`${await locationOf("t")}/_uploads`) };""");
        assertThat(result).hasToString("{\"version\":2,\"rows\":3000001,\"uploads\":true}");
    }

    @Test
    void partsAreInvisibleUntilCompletedAndApplyOnce() {
        remote.run("""
                const table = await db.createTable("t", numbered(0, 1));
                const ipc = (from, to) => arrow.tableToIPC(arrow.tableFromJSON(numbered(from, to)), "stream");
                const start = async () => (await (await post("table/t/multipart_write/create")).json()).upload_id;
                const [kept, dropped] = [await start(), await start()];
                for (const [id, part, from] of [[kept, "a", 1], [kept, "a", 1], [kept, "b", 2], [dropped, "a", 8]]) {
                  const reply = await post(`table/t/insert/?upload_id=${id}&upload_part_id=${part}`, ipc(from, from + 1));
                  assert.equal(reply.status, 200, await reply.text());
                }
                assert.equal(await table.countRows(), 1);
                assert.equal((await post(`table/t/multipart_write/abort?upload_id=${dropped}`)).status, 200);
                assert.equal((await post(`table/t/multipart_write/complete?upload_id=${dropped}`)).status, 400);
                for (const _ of range(0, 2)) assert.deepEqual(await (await post(`table/t/multipart_write/complete?upload_id=${kept}`)).json(), { version: 2 });

                const broken = await start();
                assert.equal((await post(`table/t/insert/?upload_id=${broken}&upload_part_id=a`, ipc(3, 4))).status, 200);
                assert.equal((await post(`table/t/insert/?upload_id=${broken}&upload_part_id=b`, ipc(4, 5).subarray(0, 20))).status, 400);
                for (const _ of range(0, 2)) assert.match(await (await post(`table/t/multipart_write/complete?upload_id=${broken}`)).text(), /not arrived whole/);
                assert.equal((await post(`table/t/multipart_write/abort?upload_id=${broken}`)).status, 200);
                assert.deepEqual(await ids(table.query()), [0, 1, 2]);""");
    }

    @Test
    void parallelAppendsAllLand() {
        JsonNode ids = remote.run("""
                const table = await db.createTable("t", numbered(0, 1));
                await Promise.all(range(1, 65).map((id) => table.add(numbered(id, id + 1))));
                return ids(table.query());""");
        assertThat(Ids.of(ids)).containsExactlyInAnyOrderElementsOf(Ids.range(0, 65));
    }

    @Test
    void everyReplyArrivesOnAReusedConnection() {
        JsonNode rows = remote.run("""
                const table = await db.createTable("t", numbered(0, 20_000));
                let total = 0;
                for (const n of range(0, 1500)) total += (await table.query().limit(n % 10 ? 1 : 20_000).toArrow({ timeoutMs: 20_000 })).numRows;
                return total;""");
        assertThat(rows.asInt()).isEqualTo(1350 + 150 * 20_000);
    }

    @Test
    void aPassedTimeoutEndsAQueryAndAMergeWithNothingChanged() {
        remote.run("""
                const table = await db.createTable("t", numbered(0, 10));
                const expired = { "x-request-timeout-ms": "0" };
                const upload = arrow.tableToIPC(arrow.tableFromJSON(numbered(10, 11)), "stream");
                assert.equal((await post("table/t/query/", { filter: "id > 3" }, expired)).status, 408);
                assert.equal((await post("table/t/merge_insert/?on=id&when_not_matched_insert_all=true", upload, expired)).status, 408);
                assert.equal((await post("table/t/query/", {}, { "x-request-timeout-ms": "60000" })).headers.get("x-lancedb-version"), "1");
                assert.equal(await table.countRows(), 10);""");
    }

    @Test
    void anUploadMayReorderOmitAndWidenItsColumns() {
        remote.run("""
                const table = await db.createTable("t", [{ id: 1, text: "a", note: "x" }]);
                const upload = new arrow.Table({ text: arrow.vectorFromArray(["b"], new arrow.Utf8()), id: arrow.makeVector(Int32Array.of(2)) });
                assert.equal((await post("table/t/insert/", arrow.tableToIPC(upload, "stream"))).status, 200);
                assert.deepEqual(await rows(table.query().where("id = 2")), [{ id: 2, text: "b", note: null }]);""");
    }

    @Test
    void badInputNamesItsCauseAndChangesNothing() {
        remote.run("""
                const table = await db.createTable("t", [{ id: 1, vector: [1, 2] }]);
                await assert.rejects(rows(table.query().where("nope = 1")), /400.*nope/s);
                await assert.rejects(rows(table.query().where("id = = 1")), /400.*position/s);
                await assert.rejects(rows(table.vectorSearch([1, 2, 3]).column("vector")), /400.*vector/s);
                await assert.rejects(table.flushLsm(), /does not serve/);
                await assert.rejects(db.createTable("bad", [{ _rowid: 1 }]), /reserved/);

                const whole = arrow.tableToIPC(arrow.tableFromArrays({ id: new Float64Array(2_000_000) }), "stream");
                const refusal = async (path, body) => {
                  const reply = await post(path, body);
                  return `${reply.status} ${(await reply.json()).error}`;
                };
                assert.match(await refusal("table/t/insert/", whole.subarray(0, whole.length / 2)), /^400/);
                assert.match(await refusal("table/half/create/", whole.subarray(0, whole.length / 2)), /^400/);
                assert.match(await refusal("table/missing/insert/", whole), /^404/);
                assert.match(await refusal("table/t/insert/?mode=sideways", whole), /^400 'mode' must be one of/);
                assert.match(await refusal("table/t/query/", { k: "ten" }), /^400 'k' must be a 64-bit integer/);
                assert.match(await refusal("table/t/query/", Buffer.from("[".repeat(5000))), /^400 The body is not valid JSON/);
                assert.match(await refusal("table/t/alter_columns/", { alterations: [{ path: "id", data_type: { type: "decimal:128:99:2" } }] }), /^400/);
                assert.match(await refusal("table/far/declare", { location: `${await locationOf("t")}${"x".repeat(300)}` }), /^400/);
                assert.deepEqual(await db.tableNames(), ["t"]);
                assert.equal(await table.version(), 1);
                assert.equal(fs.readdirSync(`${await locationOf("t")}/data`).length, 1);""");
    }
}
