package io.monodon.derived;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.api.lance.Remote;
import io.monodon.maintenance.Upkeep;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LanceViewsIT {
    private final Remote remote = new Remote(Derived.SERVER);

    @Test
    void servesTheSdk() {
        Derived.run(remote, """
                const source = await db.createTable("my-source", numbered(0, 10));
                const view = await db.createMaterializedView("v", "my-source", { select: ["id", ["loud text", "upper(text)"]], where: "id >= 5" });
                assert.deepEqual(await rows(view.table().query().where("id = 5").select(["id", "`loud text`"])).then((found) => Object.values(found[0])), [5, "ROW 5"]);
                assert.match((await view.definition()).query, /upper\\(text\\)/);
                assert.equal((await view.refresh()).mode, "no_op");
                await source.add(numbered(10, 12));
                await source.delete("id = 6");
                const { mode, rowsWritten, sourceVersion } = await view.refresh();
                assert.deepEqual([mode, rowsWritten, sourceVersion], ["incremental", 2, 3]);
                assert.deepEqual(await ids(view.table().query()), [5, 7, 8, 9, 10, 11]);
                assert.deepEqual(await ids((await native.openTable("v", [args.name])).query()), [5, 7, 8, 9, 10, 11]);
                assert.equal((await view.refresh({ full: true })).mode, "rebuild");
                await view.refresh({ sourceVersion: 1 });
                assert.deepEqual((await ids(view.table().query())).sort(), [5, 6, 7, 8, 9]);

                const few = await db.createMaterializedView("few", "my-source", { limit: 3, withNoData: true });
                assert.equal(await few.table().countRows(), 0);
                await few.refresh();
                await source.delete("id = 1");
                await source.addColumns([{ name: "later", valueSql: "1" }]);
                await few.refresh();
                assert.deepEqual(await ids(few.table().query()), [0, 2, 3]);

                assert.deepEqual(await db.listMaterializedViews(), ["few", "v"]);
                await db.openMaterializedView("v");
                await assert.rejects(db.openMaterializedView("my-source"), /not a materialized view/);
                await assert.rejects(db.dropMaterializedView("my-source"), /not a materialized view/);
                await assert.rejects(db.createMaterializedView("bad", "my-source", { select: ["nothing"] }), /no column 'nothing'/);
                await assert.rejects(db.createMaterializedView("v", "my-source"), /already exists/);
                await db.dropMaterializedView("few");
                assert.deepEqual(await db.tableNames(), ["my-source", "v"]);
                await db.dropTable("my-source");
                await assert.rejects(view.refresh(), /source table has been dropped/);
                """);
    }

    @Test
    void servesTheSpecificationAndRefusesPython() {
        Derived.run(remote, """
                const source = await db.createTable("t", numbered(0, 3));
                const create = (name, body) => post(`materialized_view/${name}/create`, { kind: "query", output_schema: "", ...body });
                const made = await create("v", { source_query: "SELECT id FROM t", auto_refresh: true });
                assert.deepEqual([made.status, await made.json()], [201, { version: 1 }]);
                await source.add(numbered(3, 5));
                const view = await db.openTable("v");
                await until(async () => await view.countRows() === 5);
                const { job_id } = await (await post("materialized_view/v/refresh", { src_version: 1 })).json();
                assert.equal((await ended({ id: job_id })).result.rows_deleted, 2);
                const python = await create("p", { kind: "chunker", source_query: "{}", udtf_spec: { udtf: "gASV" } });
                assert.match((await python.json()).error, /never runs Python/);
                for (const [query, problem] of [
                  ["SELECT text FROM t GROUP BY id", /must appear in the GROUP BY/],
                  ["SELECT id, id FROM t", /two fields named 'id'/],
                  ["SELECT unnest(text) AS x FROM t", /needs a list/],
                ]) assert.match((await (await create("bad", { source_query: query })).json()).error, problem);
                """);
    }

    @Test
    void chunksAndEmbedsNoTextTwice() {
        Derived.run(remote, """
                await db.createTable("t", [{ id: 0, body: "First part.\\n\\nSecond part." }, { id: 1, body: "Other text." }, { id: 2, body: null }]);
                const view = await db.createMaterializedView("v", "t", { select: { id: "id", passage: "unnest(chunk(body, 16))", vector: "embed(passage, 'standin')" } });
                assert.deepEqual(await rows(view.table().query().select(["id", "passage", "vector"])), [
                  { id: 0, passage: "First part.", vector: [11, 70, 1] },
                  { id: 0, passage: "Second part.", vector: [12, 83, 1] },
                  { id: 1, passage: "Other text.", vector: [11, 79, 1] }]);
                """);
        Derived.MODEL.drain();
        Derived.run(remote, """
                const source = await db.openTable("t");
                const view = await db.openMaterializedView("v");
                await source.update({ where: "id = 0", values: { body: "First part.\\n\\nA new end." } });
                assert.equal((await view.refresh()).rowsWritten, 2);
                await job("t", "maintain", { steps: ["compact"] });
                await view.refresh();
                await view.refresh({ full: true });
                const found = await admin("POST", `tables/${args.name}.v/search`, { vector: { text: "Zzz" }, columns: ["passage", "vector"] });
                assert.deepEqual(found.rows.map((row) => [row.passage, row.vector]), [["Other text.", [11, 79, 1]], ["First part.", [11, 70, 1]], ["A new end.", [10, 65, 1]]]);
                """);
        assertThat(Derived.MODEL.drain()).containsExactly("A new end.", "Zzz");
    }

    @Test
    void equalsItsQueryAfterRandomChangesOfBothTables() {
        Derived.run(remote, """
                let seed = 7;
                const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
                const source = await db.createTable("t", numbered(0, 40));
                const view = await db.createMaterializedView("v", "t", { select: ["id", ["word", "unnest(string_to_array(text, ' '))"]], where: "id % 3 <> 0 AND word <> 'x'" });
                const rewind = async (name) => {
                  const table = await db.openTable(name);
                  await table.checkout(1 + random(await table.version()));
                  await table.restore();
                };
                const changes = [
                  (round) => source.add(numbered(100 + 5 * round, 105 + 5 * round)),
                  () => source.delete(`id % 11 = ${random(11)}`),
                  (round) => source.update({ where: `id % 7 = ${random(7)}`, values: { text: `x ${round} y` } }),
                  () => view.table().delete(`id % 5 = ${random(5)}`),
                  () => job("t", "maintain", { steps: ["compact"] }),
                  () => job("v", "maintain", { steps: ["compact"] }),
                  () => rewind("t"),
                  () => rewind("v"),
                ];
                for (let round = 0; round < 20; round++) {
                  for (let i = 0; i < 2; i++) await changes[random(changes.length)](round);
                  await view.refresh();
                  const expected = (await rows((await db.openTable("t")).query().where("id % 3 <> 0")))
                    .flatMap((row) => row.text.split(" ").filter((word) => word !== "x").map((word) => `${row.id} ${word}`));
                  const actual = (await rows((await db.openTable("v")).query())).map((row) => `${row.id} ${row.word}`);
                  assert.deepEqual(actual.sort(), expected.sort(), `round ${round}`);
                }
                """);
    }

    @Test
    void readsWithItsOwnersGrants() {
        Server server = Derived.SERVER;
        Sandbox sandbox = Sandbox.create(server);
        sandbox.createLance("t");
        String view = "/api/v1/materialized-views/" + sandbox.id("v");
        Map<String, String> body = Map.of("query", "SELECT id, 1 / (id - 1) AS share FROM `" + sandbox.name() + "`.t");
        Principal owner = Principal.create(server).with(sandbox.name(), "create");
        Sandbox.post(owner.request(), view, body).then().statusCode(403);
        owner.with(sandbox.id("t"), "read");
        JsonNode first = Derived.result(Sandbox.post(owner.request(), view, body));
        assertThat(List.of(
                        first.path("rows_written").asInt(),
                        first.path("rows_failed").asInt()))
                .containsExactly(3, 1);
        assertThat(Derived.get(owner.request(), "tables/" + sandbox.id("v") + "/errors")
                        .findValuesAsText("column"))
                .containsExactly("share");

        Principal writer = Principal.create(server).with(sandbox.id("v"), "write");
        Derived.result(Sandbox.post(writer.request(), view + "/refresh", Map.of()));
        Sandbox.post(writer.request(), view + "/refresh", Map.of("source_version", 1))
                .then()
                .statusCode(403);
        writer.request()
                .get("/api/v1/tables/" + sandbox.id("v") + "/errors")
                .then()
                .statusCode(403);
        assertThat(Derived.get(writer.request(), "entries/" + sandbox.id("v") + "/lineage")
                        .path("sources"))
                .isEmpty();

        server.request().delete(owner.grantPath(sandbox.id("t"), "read")).then().statusCode(204);
        assertThat(Derived.ended(Sandbox.post(server.request(), view + "/refresh", Map.of()))
                        .at("/error/code")
                        .asText())
                .isEqualTo("forbidden");
        server.request()
                .contentType("application/json")
                .body(Map.of("auto_refresh", false))
                .put(view + "/settings")
                .then()
                .statusCode(200);
        Derived.result(Sandbox.post(writer.request(), view + "/refresh", Map.of()));
        assertThat(Derived.get(server.request(), "materialized-views/" + sandbox.id("v"))
                        .path("owner")
                        .asText())
                .isEqualTo("admin");
    }

    @Test
    void keepsTheColumnsThatItsStarMeantAtFirst() {
        Derived.run(remote, """
        const source = await db.createTable("t", [{ id: 1, "Odd `name": "a b", unnest: 2 }]);
        const view = await db.createMaterializedView("v", "t");
        await source.addColumns([{ name: "secret", valueSql: "'hidden'" }]);
        await view.table().addColumns([{ name: "secret", valueSql: "CAST(NULL AS string)" }]);
        await view.refresh({ full: true });
        assert.deepEqual((await rows(view.table().query())).map((row) => [row["Odd `name"], row.unnest, row.secret]), [["a b", 2, null]]);

        await source.alterColumns([{ path: "id", rename: "key" }]);
        await assert.rejects(view.refresh(), /no column 'id'/);
        assert.deepEqual(await ids(view.table().query()), [1]);
        """);
    }

    @Test
    void finishesAListThatItsLimitCutShort() {
        Derived.run(remote, """
        const source = await db.createTable("t", [{ id: 1, text: "a b" }, { id: 2, text: "c d e f" }]);
        await post("materialized_view/v/create", { source_query: "SELECT *, unnest(string_to_array(text, ' ')) AS word FROM t LIMIT 3" });
        const view = await db.openMaterializedView("v");
        const words = async () => (await rows((await db.openTable("v")).query())).map((row) => row.word);
        await view.refresh();
        assert.deepEqual(await words(), ["a", "b", "c"]);
        await source.delete("id = 1");
        await view.refresh();
        assert.deepEqual(await words(), ["c", "d", "e"]);
        assert.equal((await view.refresh()).mode, "no_op");
        """);
    }

    @Test
    void showsItsQueryOnlyToThoseWhoReadTheSourceOrManageIt() {
        Server server = Derived.SERVER;
        Derived.run(remote, """
                const source = await db.createTable("hidden", numbered(0, 3));
                const view = await db.createMaterializedView("v", "hidden", { select: { digest: "sha256('pepper' || text)" } });
                await source.alterColumns([{ path: "text", rename: "salary" }]);
                await assert.rejects(view.refresh(), /no column 'text'/);
                """);
        String view = remote.database() + ".v";
        Function<Principal, String> seen = caller -> Stream.concat(
                        Stream.of(
                                        "materialized-views/" + view,
                                        "entries/" + view,
                                        "entries/" + view + "/lineage",
                                        "entries/" + view + "/lineage/steps",
                                        "jobs?entry=" + view)
                                .map(path -> caller.request().get("/api/v1/" + path)),
                        Stream.of(
                                        "materialized_view/%s$v/describe",
                                        "table/%s$v/describe", "transaction/%s$v$2/describe")
                                .map(path -> Sandbox.post(
                                        caller.request(), "/v1/" + path.formatted(remote.database()), Map.of())))
                .map(reply -> reply.then().statusCode(200).extract().asString())
                .collect(Collectors.joining());

        Principal reader = Principal.create(server).with(view, "write");
        assertThat(seen.apply(reader)).doesNotContain("pepper", "hidden", "salary", "'text'");
        Derived.get(reader.request(), "materialized-views/" + view);
        Upkeep.run(remote, """
                const mine = await lancedb.connect(`db://${args.name}`, { apiKey: args.reader, hostOverride: args.url });
                assert.equal(await (await mine.openMaterializedView("v")).table().countRows(), 3);
                """, Map.of("reader", reader.key()));
        assertThat(seen.apply(reader.with(remote.database() + ".hidden", "read")))
                .contains("pepper", "'text'");
        assertThat(seen.apply(Principal.create(server).with(view, "manage"))).contains("pepper", "'text'");
    }
}
