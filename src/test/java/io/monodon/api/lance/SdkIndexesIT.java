package io.monodon.api.lance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Server;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SdkIndexesIT {
    private final Remote remote = new Remote(Server.shared());

    @Test
    void buildsUsesExtendsAndDrops() {
        JsonNode plan = remote.run("""
                const entities = (from, to) => range(from, to).map((id) => ({ id, entityId: `e${id % 7}`, tags: [`t${id % 5}`] }));
                const table = await db.createTable("t", entities(0, 100));
                await table.createIndex("id", { waitTimeoutSeconds: 20 });
                await table.createIndex("entityId", { config: lancedb.Index.bitmap(), waitTimeoutSeconds: 20 });
                await table.createIndex("tags", { config: lancedb.Index.labelList(), name: "by tag/é", waitTimeoutSeconds: 20 });
                assert.deepEqual((await table.listIndices()).map((index) => [index.name, index.indexType, ...index.columns]),
                  [["by tag/é", "LabelList", "tags"], ["entityId_idx", "Bitmap", "entityId"], ["id_idx", "BTree", "id"]]);

                await table.add([...entities(100, 110), ...entities(1000, 2024)]);
                assert.deepEqual(await ids(table.query().where("id IN (3, 105)")), [3, 105]);
                // A commit of so many rows alone brings the indexes up to date.
                for (let tries = 0; (await (await post("table/t/index/list")).json()).indexes.some((index) => index.num_unindexed_rows); tries++) {
                  assert.ok(tries < 200);
                  await new Promise((resolve) => setTimeout(resolve, 100));
                }
                await table.mergeInsert("id").whenMatchedUpdateAll().whenNotMatchedInsertAll().execute(entities(108, 112));
                await table.delete("entityId = 'e0' OR id >= 1000");
                await table.waitForIndex(["id_idx", "entityId_idx", "by tag/é"], 20);
                const stats = await table.indexStats("id_idx");
                assert.deepEqual([stats.indexType, stats.numIndexedRows, stats.numUnindexedRows], ["BTREE", 96, 0]);
                assert.equal(await table.countRows("entityId = 'e1' AND array_has(tags, 't1')"), 4);
                const plan = await table.query().where("entityId = 'e1' AND id < 9").explainPlan();

                await table.dropIndex("by tag/é");
                assert.equal(await table.indexStats("by tag/é"), undefined);
                await assert.rejects(table.dropIndex("by tag/é"), /not found/);
                return plan;""");
        assertThat(plan.asText()).contains("entityId_idx (BITMAP)", "id_idx (BTREE)");
    }

    @Test
    void kindsThatTheSdkCannotAskForAreListedAndUsed() {
        JsonNode plan = remote.run("""
                const table = await db.createTable("t", range(0, 100).map((id) => ({ id, code: id * 3, text: `word${id}` })));
                for (const [column, index_type] of [["id", "ZONEMAP"], ["code", "BLOOMFILTER"], ["text", "NGRAM"]]) {
                  assert.equal((await post("table/t/create_scalar_index", { column, index_type })).status, 200);
                }
                await table.mergeInsert("code").whenMatchedUpdateAll().whenNotMatchedInsertAll()
                  .execute([{ id: 7, code: 21, text: "sword77" }, { id: 100, code: 300, text: "words" }]);
                await table.delete("text LIKE '%rd78%' OR id < 2");
                await table.waitForIndex(["id_idx", "code_idx", "text_idx"], 20);
                assert.equal((await table.listIndices()).length, 3);
                assert.equal(await table.countRows(), 98);
                assert.deepEqual(await ids(table.query().where("contains(text, 'rd77')")), [77, 7]);
                return (await table.query().where("id > 5 AND code = 21").explainPlan())
                  + (await table.query().where("text LIKE '%ord%'").explainPlan());""");
        assertThat(plan.asText()).contains("id_idx (ZONEMAP)", "code_idx (BLOOMFILTER)", "text_idx (NGRAM)");
    }

    @Test
    void vectorIndexesStartEmptyAndServeSearches() {
        JsonNode plans = remote.run("""
                const point = (id) => range(1, 17).map((i) => Math.sin(id * i * i));
                const points = (from, to) => range(from, to).map((id) => ({ id, vector: point(id) }));
                const table = await db.createTable("t", points(0, 1));
                await table.delete("true");
                await table.createIndex("vector", { config: lancedb.Index.ivfPq({ distanceType: "cosine" }), waitTimeoutSeconds: 20 });
                await table.add(points(0, 2000));
                await table.waitForIndex(["vector_idx"], 20);
                const stats = await table.indexStats("vector_idx");
                assert.deepEqual([stats.indexType, stats.distanceType, stats.numIndexedRows], ["IVF_PQ", "cosine", 2000]);
                const measured = async () => (await post("table/t/index/vector_idx/stats/")).json();
                assert.equal((await measured()).recall, undefined);
                const search = () => table.vectorSearch(point(77)).limit(3);
                for (let tries = 0; !((await measured()).recall_queries >= 2); tries++) {
                  assert.ok(tries < 600);
                  await search().toArray();
                  await new Promise((resolve) => setTimeout(resolve, 50));
                }
                assert.deepEqual([(await measured()).recall, (await measured()).search_effort], [1, 0]);
                const plans = [];
                for (const query of [search(), search().nprobes(2).refineFactor(4), search().bypassVectorIndex()]) {
                  assert.equal((await query.toArray())[0].id, 77);
                  plans.push(await query.explainPlan());
                }
                await table.createIndex("vector", { config: lancedb.Index.hnswSq(), waitTimeoutSeconds: 20 });
                assert.equal((await search().ef(20).toArray())[0].id, 77);
                return [...plans, await search().explainPlan()];""");
        assertThat(plans.get(0).asText()).contains("metric=cosine", "IVF_PQ, probes=auto/7");
        assertThat(plans.get(1).asText()).contains("probes=2/7, candidates=12");
        assertThat(plans.get(2).asText()).contains("ExactSearch");
        assertThat(plans.get(3).asText()).contains("IVF_HNSW_SQ");
        assertThat(Server.shared().request().get("/q/metrics").asString())
                .containsPattern("monodon_search_recall_count [1-9]");
    }

    @Test
    void theOldIndexServesWhileItsReplacementBuilds() {
        JsonNode plan = remote.run("""
                const point = (id) => range(1, 33).map((i) => Math.sin(id * i * i));
                const table = await db.createTable("t", range(0, 20000).map((id) => ({ id, vector: point(id) })));
                await table.createIndex("vector", { config: lancedb.Index.ivfPq(), waitTimeoutSeconds: 60 });
                // A graph this dense takes minutes.
                await table.createIndexAsync("vector", { config: lancedb.Index.hnswSq({ m: 256, efConstruction: 10000 }) });
                await assert.rejects(table.waitForIndex(["vector_idx"], 1), /timed out/i);
                const search = table.vectorSearch(point(77)).limit(1);
                assert.deepEqual(await ids(search), [77]);
                const plan = await search.analyzePlan();
                const running = (await db.listJobs()).filter((job) => job.state === "running");
                assert.equal(await db.cancelJob(running[0].jobId), true);
                await table.waitForIndex(["vector_idx"], 60);
                return [plan, await search.explainPlan()];""");

        assertThat(plan.get(0).asText()).containsPattern("IndexSearch.*IVF_PQ.*rows=1, time=");
        assertThat(plan.get(1).asText()).contains("IVF_PQ");
    }

    @Test
    void parallelBuildsOfOneNameThenADropLeaveNothing() {
        assertThat(remote.run("""
                const table = await db.createTable("t", numbered(0, 2000));
                await Promise.all(range(0, 4).map(() => table.createIndex("id")));
                await table.dropIndex("id_idx");
                assert.ok((await db.listJobs()).every((job) => job.state !== "running"));
                return table.listIndices();""")).isEmpty();
    }

    @Test
    void anIndexOfAnotherKindIsReplacedOnlyByItsName() {
        remote.run("""
                const table = await db.createTable("t", range(0, 50).map((id) => ({ id, text: `word${id}` })));
                const listed = async () => (await table.listIndices()).map((index) => `${index.name} ${index.indexType}`);
                for (const config of [lancedb.Index.fts(), lancedb.Index.btree(), lancedb.Index.btree(), lancedb.Index.fts()]) {
                  await table.createIndex("text", { config, waitTimeoutSeconds: 20 });
                }
                assert.deepEqual(await listed(), ["text_btree_idx BTree", "text_idx FTS"]);
                assert.deepEqual(await ids(table.query().fullTextSearch("word7")), [7]);
                await table.createIndex("text", { config: lancedb.Index.bitmap(), name: "text_idx", waitTimeoutSeconds: 20 });
                assert.deepEqual(await listed(), ["text_btree_idx BTree", "text_idx Bitmap"]);

                const kinds = [lancedb.Index.btree(), lancedb.Index.bitmap()];
                await Promise.all(kinds.map(async (config) => (await table.createIndexAsync("id", { config })).wait()));
                assert.equal((await listed()).length, 4);""");
    }

    @Test
    void badRequestsMakeNoJob() {
        assertThat(remote.run("""
                const table = await db.createTable("t", numbered(0, 3));
                await assert.rejects(table.createIndex("id", { config: lancedb.Index.fts() }), /needs strings/);
                await assert.rejects(table.createIndex("text", { config: lancedb.Index.labelList() }), /cannot hold/);
                await assert.rejects(table.createIndex("id", { name: "__lance_x" }), /name has/);
                assert.equal((await post("table/t/create_index/", { column: "gone", index_type: "BTREE" })).status, 400);
                assert.equal((await post("table/t/create_index/", { column: "id", index_type: "HASH" })).status, 400);
                assert.equal((await post("table/t/create_index/", { column: "id", index_type: "BTREE", name: "a\\0" })).status, 400);
                await table.createIndex("id");
                await assert.rejects(table.createIndex("id", { replace: false }), /already exists/);
                await assert.rejects(table.createIndex("text", { name: "id_idx" }), /already exists/);
                return db.listJobs();""")).hasSize(1);
    }

    @Test
    void jobsBelongToTheirDatabase() {
        String id = remote.run("""
                const table = await db.createTable("t", numbered(0, 3));
                await (await table.createIndexAsync("id")).wait();
                const [job] = await db.listJobs();
                assert.deepEqual([job.table, job.jobType], ["t", "create_index"]);
                await (await db.openJob(job.jobId)).wait();
                assert.equal(await db.cancelJob(job.jobId), true);
                assert.equal(await (await db.openJob(job.jobId)).status(), "finished");
                return job.jobId;""").asText();
        assertThat(new Remote(Server.shared()).run("""
                assert.equal((await post("jobs/describe", { job_id: args.id })).status, 404);
                assert.equal(await db.cancelJob(args.id), false);
                assert.equal(await db.cancelJob("nonsense"), false);
                return db.listJobs();""", Map.of("id", id))).isEmpty();
    }

    @Test
    void theSpecificationsRoutesAnswerAsDescribed() throws IOException {
        remote.run("await db.createTable('t', numbered(0, 3));");
        String table = "table/" + remote.database() + "$t/";
        JsonNode job = SpecClient.post(table + "create_scalar_index", Map.of("column", "id", "index_type", "btree"));
        remote.run("await (await db.openJob(args.id)).wait();", Map.of("id", job.get("job_id")));
        assertThat(SpecClient.post("jobs/describe", job).get("job_state").asText())
                .isEqualTo("DONE");
        assertThat(SpecClient.post("jobs/list", Map.of("limit", 1)).get("jobs")).hasSize(1);
        assertThat(SpecClient.post(table + "index/list", Map.of())
                        .at("/indexes/0/index_name")
                        .asText())
                .isEqualTo("id_idx");
        assertThat(SpecClient.post(table + "index/list", Map.of("version", 1)).get("indexes"))
                .isEmpty();
        assertThat(SpecClient.post(table + "index/id_idx/stats", Map.of())
                        .get("num_indexed_rows")
                        .asInt())
                .isEqualTo(3);
        assertThat(SpecClient.post(table + "create_scalar_index", Map.of("column", "id", "index_type", "IVF_PQ"))
                        .get("code")
                        .asInt())
                .isEqualTo(13);
        assertThat(SpecClient.post(table + "index/id_idx/drop", Map.of())
                        .get("version")
                        .asInt())
                .isEqualTo(3);
        assertThat(SpecClient.post(table + "index/id_idx/stats", Map.of())
                        .get("code")
                        .asInt())
                .isEqualTo(6);
    }
}
