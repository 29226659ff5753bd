package io.monodon.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class AutomaticMaintenanceIT {
    @Test
    @Tag("partner")
    void aTableUnderUpsertsStaysBoundedAndEndsCompactAndIndexed() {
        JsonNode seen = Upkeep.run("""
                const row = (id, text) => ({ id, text, vector: [id % 17, id % 5, id / 100, 1] });
                const table = await db.createTable("t", range(0, 300).map((id) => row(id, "first")));
                const loose = await withoutStableIds("loose", numbered(0, 1));
                await loose.add(numbered(1, 2));
                await table.createIndex("id");
                await table.createIndex("vector");
                await table.createIndex("text", { config: lancedb.Index.fts() });
                const expected = new Map(range(0, 300).map((id) => [id, "first"]));
                const fragments = async (of) => (await of.stats()).fragmentStats.numFragments;
                let most = 0;
                await Promise.all(range(0, 3).map(async (writer) => {
                  for (const n of range(0, 500)) {
                    const id = 3 * (n * 7 % 400) + writer;
                    await table.mergeInsert("id").whenMatchedUpdateAll().whenNotMatchedInsertAll().execute([row(id, `word w${n}`)]);
                    expected.set(id, `word w${n}`);
                    if (n % 20 == 0) most = Math.max(most, await fragments(table));
                  }
                }));
                const stopped = Date.now();
                await until(async () => await fragments(table) == 1);
                // Asking the server for an index's statistics would itself have it catch up.
                const upstream = await native.openTable("t", [args.name]);
                for (const index of ["id_idx", "vector_idx", "text_idx"]) {
                  await until(async () => (await upstream.indexStats(index)).numUnindexedRows == 0);
                }
                const seconds = (Date.now() - stopped) / 1000;
                for (const reader of [table, upstream]) {
                  const all = await rows(reader.query().limit(10_000));
                  assert.equal(all.length, expected.size);
                  assert.deepEqual(new Map(all.map((each) => [each.id, each.text])), expected);
                  assert.equal(await reader.countRows("id < 600"), 600);
                  assert.equal((await ids(reader.search("word", "fts").limit(10_000))).length, 1200);
                  assert.equal((await ids(reader.vectorSearch([1, 1, 1, 1]).limit(10))).length, 10);
                }
                assert.equal(await fragments(loose), 2);
                const history = (await admin("GET", `jobs?entry=${args.name}.t`)).items.filter((each) => each.caller == "system");
                assert.deepEqual(history.filter((each) => each.error), []);
                assert.ok(history.some((each) => each.result?.steps[0].counts.fragments_removed > 0));
                return { most, seconds };""");
        assertThat(seen.get("most").asInt()).isLessThan(600);
        assertThat(seen.get("seconds").asDouble()).isLessThan(60);
    }

    @Test
    @Tag("partner")
    void aCompactionThatCannotSucceedIsNotTriedAgainAndAgain() {
        assertThat(Upkeep.run("""
                const table = await db.createTable("t", numbered(0, 1));
                const policy = (body) => admin("PUT", `entries/${args.name}.t/policy`, body);
                await policy({ enabled: false });
                fs.rmSync(files(`${await folderOf("t")}/data`)[0]);
                for (const id of range(1, 3)) await table.add(numbered(id, id + 1));
                await policy({});
                const failed = async () => (await admin("GET", `jobs?entry=${args.name}.t&state=failed`)).items;
                await until(async () => (await failed()).length > 0);
                const version = await table.version();
                await table.add(numbered(3, 4));
                await new Promise((go) => setTimeout(go, 12_000));

                assert.equal(await table.version(), version + 1);
                assert.match((await job("t", "maintain", { steps: ["compact"] })).error.message, /does not exist/);
                return (await failed()).filter((each) => each.caller == "system").length;""")).hasToString("1");
    }

    @Test
    void policiesAreInheritedAndTurnOtherTablesOn() {
        JsonNode effective = Upkeep.run("""
                const tables = [];
                for (const name of ["on", "off"]) {
                  tables.push(await withoutStableIds(name, numbered(0, 1)));
                  await tables.at(-1).add(numbered(1, 2));
                }
                const policy = (id, body) => admin(body ? "PUT" : "GET", `entries/${args.name}${id}/policy`, body);
                assert.equal((await policy(".on")).effective.enabled, false);
                assert.match((await policy("", { orphan_age: "PT1M" })).error, /'orphan_age' must be from PT1H/);
                assert.match((await policy("", { keep_for: "a week" })).error, /keep_for/);
                for (const keep_for of [30, 0.5, "30", "", "P1M"]) {
                  assert.match((await policy("", { keep_for })).error, /'keep_for' must be an ISO 8601 duration/);
                }
                await policy(".off", { enabled: false });
                await policy(".on", { keep_versions: 2 });
                await policy("", { enabled: true, keep_for: "PT0S", keep_versions: 5 });
                await until(async () => (await tables[0].stats()).fragmentStats.numFragments == 1);
                await job("on", "maintain", {});
                assert.equal((await tables[0].listVersions()).length, 2);
                assert.equal(await tables[1].version(), 2);
                assert.deepEqual((await policy(".off", {})).own, {});
                return (await policy(".on")).effective;""");
        assertThat(effective).hasToString("""
                {"enabled":true,"skip":[],"keep_for":"PT0S","keep_versions":2,"orphan_age":"PT168H","target_rows":1048576}""");
    }
}
