package io.monodon.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("partner")
class LanceMaintenanceIT {
    @Test
    void aCloneKeepsItsSourcesFilesUntilItHasLeftThem() {
        assertThat(Upkeep.run("""
                const source = await db.createTable("source", numbered(0, 5));
                const clone = await db.cloneTable("clone", await locationOf("source"));
                await source.add(numbered(5, 9), { mode: "overwrite" });
                const data = `${await folderOf("source")}/data`;
                assert.equal((await job("source", "maintain", noHistory)).result.steps[0].counts.versions, 1);
                assert.deepEqual(await ids((await native.openTable("clone", [args.name])).query()), range(0, 5));

                await clone.add(numbered(9, 10), { mode: "overwrite" });
                await job("clone", "maintain", noHistory);
                assert.equal(files(data).length, 2);
                await job("source", "maintain", noHistory);
                return files(data).length;""")).hasToString("1");
    }

    @Test
    void cleanupWaitsForAScanOfAnOldVersion() {
        assertThat(Upkeep.run("""
                const noise = () => Array.from({ length: 100 }, () => Math.random().toString(36).slice(2)).join("");
                const part = range(0, 5000).map((id) => ({ id, text: noise() }));
                const table = await db.createTable("t", part);
                for (const _ of range(0, 7)) await table.add(part);
                const scan = await post("table/t/query", { k: 100_000, vector: [] });
                await table.add(numbered(0, 1), { mode: "overwrite" });
                const data = `${await folderOf("t")}/data`;
                const started = await admin("POST", `entries/${args.name}.t/maintain`, noHistory);
                await until(async () => (await table.listVersions()).length == 1);
                await new Promise((go) => setTimeout(go, 3500));
                assert.ok(files(data).length > 8);

                assert.equal(arrow.tableFromIPC(new Uint8Array(await scan.arrayBuffer())).numRows, 40_000);
                await ended(started);
                await job("t", "maintain", noHistory);
                return files(data).length;""")).hasToString("1");
    }

    @Test
    void aDryRunCountsWhatTheRealOneDeletes() {
        JsonNode steps = Upkeep.run("""
                const table = await db.createTable("t", numbered(0, 5));
                await table.add(numbered(5, 9), { mode: "overwrite" });
                const folder = await folderOf("t");
                fs.writeFileSync(`${folder}/data/never-committed.lance`, "12345");
                const cleanup = { steps: ["expire_versions", "remove_orphans"] };
                assert.deepEqual((await job("t", "maintain", cleanup)).result.steps.map((step) => step.counts), [{}, {}]);
                age(folder);
                const before = files(folder);
                const would = await job("t", "maintain", { dry_run: true });
                assert.deepEqual(files(folder), before);
                assert.deepEqual((await job("t", "maintain", cleanup)).result, would.result);
                assert.equal(files(folder).length, before.length - 3);
                assert.match((await admin("POST", `entries/${args.name}.t/maintain`, { steps: ["compact"], dry_run: true })).error, /dry run/);
                return would.result.steps;""");
        assertThat(steps.get(1).get("counts")).hasToString("{\"bytes\":5,\"files\":1}");
    }

    @Test
    void eraseLeavesTheBytesInNoFileAndNamesWhatBlocksIt() {
        assertThat(Upkeep.run("""
                const secret = "zqxjvkwsecret";
                const table = await db.createTable("t", numbered(0, 3));
                await (await table.tags()).create("before", 1);
                await table.add([{ id: 3, text: secret }, { id: 4, text: "walrus" }]);
                await table.createIndex("text", { config: lancedb.Index.fts() });
                await table.createIndex("text", { config: lancedb.Index.bitmap(), name: "exact" });
                await (await table.tags()).create("after", await table.version());
                const clone = await db.cloneTable("clone", await locationOf("t"));
                await post("table/t/branches/create", { name: "side" });
                await table.update({ where: `text = '${secret}'`, values: { id: 33 } });
                const filter = `text = '${secret}'`;
                const folder = await folderOf("t");
                const holders = () => files(folder).filter((file) => fs.readFileSync(file).includes(secret));
                assert.match((await admin("POST", `entries/${args.name}.t/erase`, { filter: "nothing = 1" })).error, /nothing/);

                const blockers = ["branch side", "tag after"];
                const would = await job("t", "erase", { filter, dry_run: true });
                assert.deepEqual([would.state, would.result.rows, would.result.blockers], ["done", 1, blockers]);
                const blocked = await job("t", "erase", { filter });
                assert.deepEqual([blocked.state, blocked.result.rows, blocked.result.blockers], ["failed", 1, blockers]);
                assert.ok(holders().length > 0);

                await (await table.tags()).delete("after");
                await post("table/t/branches/delete", { name: "side" });
                assert.deepEqual(await ids(clone.query()), [0, 1, 2, 4]);
                const erased = await job("t", "erase", { filter });
                assert.deepEqual([erased.state, erased.result.blockers, erased.result.uncommitted_files], ["done", [], 0]);
                assert.deepEqual(holders(), []);
                assert.ok(!JSON.stringify(await admin("GET", `jobs?entry=${args.name}`)).includes(secret));
                const upstream = await native.openTable("t", [args.name]);
                assert.deepEqual(await ids(upstream.search("walrus", "fts")), [4]);
                await upstream.checkout("before");
                return [await ids(table.query()), await ids(upstream.query())];""")).hasToString("[[0,1,2,4],[0,1,2]]");
    }

    @Test
    void aMissingFileIsNamedAndFailsOneStepAlone() {
        assertThat(Upkeep.run("""
                const table = await withoutStableIds("t", numbered(0, 5));
                await table.add(numbered(5, 6));
                const data = `${await folderOf("t")}/data`;
                const earlier = files(data);
                await table.delete("id = 0");
                await table.add(numbered(6, 9));
                assert.deepEqual((await job("t", "check", { deep: true })).result, { version: 4, problems: [], last_good_version: 4 });
                const lost = files(data).find((file) => !earlier.includes(file));
                fs.rmSync(lost);

                const report = (await job("t", "check", {})).result;
                assert.deepEqual([report.problems.map((each) => each.file), report.last_good_version], [[lost], 3]);
                const failed = await job("t", "maintain", { policy: { keep_for: "PT0S", keep_versions: 4 } });
                assert.equal(failed.state, "failed");
                assert.match(failed.error.message, /^compact: .*does not exist/);
                assert.equal((await (await post("jobs/describe", { job_id: failed.id })).json()).failure.message, failed.error.message);
                assert.deepEqual((await admin("GET", `jobs?entry=${args.name}&state=failed`)).items.map((each) => each.id), [failed.id]);
                await table.checkout(3);
                await table.restore();
                assert.equal(await table.countRows("id >= 0"), 5);
                return failed.result.steps.map((step) => [step.step, "error" in step, step.counts.versions ?? 0]);""")).hasToString("""
                [["compact",true,0],["update_indexes",false,0],["expire_versions",false,1],["remove_orphans",false,0]]""");
    }

    @Test
    void aCloneOfADroppedTableIsMaintainedAndStillReads() {
        assertThat(Upkeep.run("""
                const source = await db.createTable("source", numbered(0, 5));
                await source.add(numbered(5, 7));
                const clone = await db.cloneTable("clone", await locationOf("source"));
                await db.dropTable("source");
                await clone.add(numbered(7, 8));
                assert.equal((await job("clone", "maintain", { ...noHistory, steps: ["expire_versions", "remove_orphans"] })).state, "done");
                assert.deepEqual(await ids((await native.openTable("clone", [args.name])).query()), range(0, 8));
                assert.equal((await job("clone", "maintain", { policy: noHistory.policy })).state, "done");
                assert.deepEqual(await ids(clone.query()), range(0, 8));
                return files(`${await folderOf("clone")}/data`).length;""")).hasToString("1");
    }

    @Test
    void maintenanceFailsNoWriteOfANativeClient() {
        assertThat(Upkeep.run("""
                const table = await db.createTable("t", numbered(0, 20));
                await table.createIndex("id");
                const upstream = await native.openTable("t", [args.name]);
                let writing = true;
                const outcomes = [];
                const upkeep = (async () => {
                  while (writing) outcomes.push(await job("t", "maintain", {}));
                })();
                try {
                  for (const id of range(20, 40)) {
                    await upstream.add(numbered(id, id + 1));
                    await upstream.delete(`id = ${id - 20}`);
                    await upstream.update({ where: `id = ${id}`, values: { text: "changed" } });
                  }
                } finally {
                  writing = false;
                  await upkeep;
                }
                assert.deepEqual(outcomes.filter((each) => each.state != "done"), []);
                assert.ok(outcomes.some((each) => each.result.steps[0].counts.fragments_removed));
                for (const reader of [table, upstream]) {
                  assert.deepEqual((await ids(reader.query().where("id >= 0 AND text = 'changed'"))).sort(), range(20, 40));
                }
                return table.countRows();""")).hasToString("20");
    }

    @Test
    void aJobThatIsCancelledStopsAndSaysSo() {
        assertThat(Upkeep.run("""
                const noise = () => Array.from({ length: 100 }, () => Math.random().toString(36).slice(2)).join("");
                const part = range(0, 5000).map((id) => ({ id, text: noise() }));
                const table = await db.createTable("t", part);
                for (const _ of range(0, 7)) await table.add(part);
                // An erasure waits for this unread scan, and so is certain to be running.
                const scan = await post("table/t/query", { k: 100_000, vector: [] });
                const started = await admin("POST", `entries/${args.name}.t/erase`, { filter: "id = 1" });
                await until(async () => (await admin("GET", `jobs/${started.id}`)).progress > 0);
                await db.cancelJob(started.id);
                const stopped = await ended(started);
                await scan.arrayBuffer();
                return [stopped.state, stopped.progress];""")).hasToString("[\"cancelled\",0.05]");
    }

    @Test
    void eraseNamesASourceAndATaggedDeleteThatQuotesTheValue() {
        assertThat(Upkeep.run("""
                const filter = "text = 'zqxjvkwsecret'";
                const table = await db.createTable("t", numbered(0, 3));
                await table.add([{ id: 3, text: "zqxjvkwsecret" }]);
                await db.cloneTable("clone", await locationOf("t"));
                const inClone = await job("clone", "erase", { filter });
                assert.deepEqual([inClone.state, inClone.result.blockers], ["failed", [`source ${await folderOf("t")}`]]);

                await (await table.tags()).create("deleted", (await table.delete(filter)).version);
                const tagged = await job("t", "erase", { filter });
                await (await table.tags()).delete("deleted");
                const again = [await job("t", "erase", { filter }), await job("clone", "erase", { filter })];
                return [tagged.result.blockers, ...again.map((ended) => ended.state)];""")).hasToString("[[\"tag deleted\"],\"done\",\"done\"]");
    }
}
