package io.monodon.changes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.api.lance.Remote;
import io.monodon.maintenance.Upkeep;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Principal;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MergeIT {
    private final Server server = Server.shared();
    private final Sandbox sandbox = Sandbox.create(server);
    private final Changed table = new Changed(sandbox, "t");
    private final Remote remote = new Remote(server, sandbox.name());

    private JsonNode merge(Map<String, ?> options) {
        var body = new HashMap<String, Object>(options);
        body.put("from_branch", "dev");
        return table.ended(table.send("merge", body));
    }

    private static String outcome(JsonNode job) {
        return job.path("state").asText() + " " + job.at("/result/status").asText(job.toString());
    }

    /// The ids 0 to 2. The branch deletes 0, updates 1 and 2, and adds 10. Main updates 2, and adds 20.
    private void diverge(String format) {
        if (format.equals("lance")) {
            sandbox.createLance("t");
            remote.run("""
                    const dev = await (await (await db.openTable("t")).branches()).create("dev");
                    await dev.delete("id = 0");
                    await dev.update({ where: "id > 0", values: { text: "branch" } });
                    await dev.add([{ id: 10n, text: "branch" }]);
                    """);
        } else {
            Table iceberg = Iceberg.connect(server)
                    .buildTable(
                            sandbox.identifier("t"),
                            new org.apache.iceberg.Schema(
                                    Types.NestedField.required(1, "id", Types.LongType.get()),
                                    Types.NestedField.optional(2, "text", Types.StringType.get())))
                    .withProperty("format-version", "3")
                    .create();
            Iceberg.append(iceberg, List.of(List.of(0L, "row 0"), List.of(1L, "row 1"), List.of(2L, "row 2")));
            long base = iceberg.currentSnapshot().snapshotId();
            // SQL writes only to main.
            table.sql("DELETE FROM t WHERE id = 0");
            table.sql("UPDATE t SET text = 'branch'");
            table.sql("INSERT INTO t VALUES (10, 'branch')");
            iceberg.refresh();
            iceberg.manageSnapshots().createBranch("dev").rollbackTo(base).commit();
        }
        table.sql("UPDATE t SET text = 'main' WHERE id = 2");
        table.sql("INSERT INTO t VALUES (20, 'main')");
        table.compact();
    }

    @ParameterizedTest
    @ValueSource(strings = {"lance", "iceberg"})
    void writesAuditsAndPublishes(String format) {
        diverge(format);
        String before = table.head();

        JsonNode conflicting = merge(Map.of());
        assertThat(outcome(conflicting)).isEqualTo("failed conflicts");
        assertThat(conflicting.at("/result/conflicts")).hasSize(1);
        assertThat(conflicting.at("/result/conflicts/0/row/text").asText()).isEqualTo("row 2");
        String job = "/api/v1/jobs/" + conflicting.path("id").asText();
        assertThat(Principal.create(server)
                        .with(sandbox.name(), "describe")
                        .request()
                        .get(job)
                        .asString())
                .contains("failed")
                .doesNotContain("row 2");

        // Only the merged table has both rows.
        List<String> failing = List.of("FROM t WHERE id = 0", "FROM t a, t b WHERE a.id = 10 AND b.id = 20");
        JsonNode checked = merge(Map.of("on_conflict", "main", "checks", failing));
        assertThat(outcome(checked)).isEqualTo("failed checks_failed");
        assertThat(checked.at("/error/message").asText()).startsWith("Check 2 gave rows");
        assertThat(merge(Map.of("on_conflict", "main", "checks", List.of("DELETE FROM t")))
                        .at("/error/message")
                        .asText())
                .startsWith("Check 1 could not run");
        assertThat(merge(Map.of("on_conflict", "main", "checks", List.of("FROM changes(t, 0)")))
                        .at("/error/message")
                        .asText())
                .contains("cannot see a merge");
        Map<String, ?> passing = Map.of("on_conflict", "main", "checks", List.of(failing.getFirst()));
        var dry = new HashMap<String, Object>(passing);
        dry.put("dry_run", true);
        assertThat(outcome(merge(dry))).isEqualTo("done ready");
        assertThat(table.head()).isEqualTo(before);

        JsonNode merged = merge(passing);
        assertThat(outcome(merged)).isEqualTo("done merged");
        assertThat(merged.at("/result/version").asText()).isEqualTo(table.head());
        assertThat(outcome(merge(passing))).isEqualTo("done up_to_date");
        assertThat(table.feed(Map.of("from", before)))
                .isEqualTo("0,row 0,delete;1,row 1,update_before;1,branch,update_after;10,branch,insert");

        if (format.equals("lance")) {
            sandbox.lance(server.request(), "t", "branches/delete", Map.of("name", "dev"))
                    .then()
                    .statusCode(200);
        } else {
            Iceberg.connect(server)
                    .loadTable(sandbox.identifier("t"))
                    .manageSnapshots()
                    .removeBranch("dev")
                    .commit();
        }
        table.expire();
        assertThat(table.sql("FROM t ORDER BY id")).isEqualTo("1,branch;2,main;10,branch;20,main");
        table.run("erase", Map.of("filter", "id = 2"));
        assertThat(server.request().get(job).asString())
                .contains("conflict_count")
                .doesNotContain("row 2");
    }

    @Test
    void theSdkComparesAndCherryPicksAndUpstreamReadsTheResult() {
        Upkeep.run(remote, """
                const table = await db.createTable("t", numbered(0, 6));
                await table.createIndex("id", { config: lancedb.Index.btree() });
                await table.waitForIndex(["id_idx"], 60);
                const branches = await table.branches();
                const dev = await branches.create("dev");
                await dev.addColumns([{ name: "twice", valueSql: "id * 2" }]);
                await dev.addColumns({ computed: [{ name: "loud", valueSql: "upper(text)" }] });
                await dev.add([{ id: 10, text: "ten", twice: 7 }]);
                await dev.update({ where: "id = 1", values: { text: "one" } });
                await (await dev.refreshColumnAsync("loud")).wait();
                await table.update({ where: "id = 2", values: { text: "two" } });
                await table.add(numbered(20, 21));

                const diff = await branches.diff("dev");
                assert.deepEqual(diff.rowSummary,
                  { unchanged: 4, newOnBase: 1, newOnBranch: 1, staleRecompute: 0, inputsChanged: 2, deltaAvailable: true });
                assert.deepEqual([diff.baseMoved, diff.addedColumns.map(({ name }) => name), diff.errors], [true, ["twice", "loud"], []]);
                assert.equal((await branches.cherryPick("dev", true)).status, "ready");
                const picked = await branches.cherryPick("dev");
                assert.deepEqual([picked.status, picked.preview.promotedColumns], ["cherryPicked", ["twice", "loud"]]);
                assert.equal(picked.mainVersionAfter, picked.diff.mainVersion + 1);
                const again = await branches.cherryPick("dev");
                assert.equal(again.status, "failed");
                await branches.delete("dev");
                await until(async () => (await (await db.openTable("t")).countRows("loud IS NULL")) === 0);

                const upstream = await native.openTable("t", [args.name]);
                const read = async (query) => (await rows(query)).map(Object.values).sort((a, b) => a[0] - b[0]).join(";");
                assert.equal(await read(upstream.query().where("id IN (0, 1, 2, 10, 20)")),
                  "0,row 0,0,ROW 0;1,one,2,ONE;2,two,4,TWO;10,ten,7,TEN;20,row 20,,ROW 20");
                await upstream.delete("id = 3");
                await upstream.update({ where: "id = 4", values: { twice: 0 } });
                await upstream.optimize();
                const feed = await admin("POST", `tables/${args.name}.t/changes`, { from: picked.mainVersionAfter, columns: ["id", "twice"] });
                assert.equal(feed.rows.map(Object.values).join(";"), "3,6,delete;4,8,update_before;4,0,update_after");
                """, Map.of());
    }

    private Server.Run command(String... words) throws IOException, InterruptedException {
        var command = new ProcessBuilder(
                        Stream.concat(Stream.of("./monodon"), Stream.of(words)).toList())
                .redirectErrorStream(true);
        command.environment().putAll(Map.of("MONODON_URL", server.url(), "MONODON_KEY", server.key()));
        Process process = command.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Server.Run(process.waitFor(), output);
    }

    @Test
    void theCommandsCompareMergeAndFollow() throws IOException, InterruptedException {
        diverge("lance");
        String id = sandbox.id("t");
        assertThat(command("diff", id, "1", "--to", "dev").output())
                .contains("From 1 to dev@", "1 inserted, 2 updated, 1 deleted", "update_after");
        assertThat(command("consumer", id, "sink", "--at", "main").output()).contains("sink", "PT336H");
        Server.Run refused = command("merge", id, "dev", "--dry-run");
        assertThat(refused.status()).isOne();
        assertThat(refused.output()).contains("Rows that both have changed: 1", "row 2");
        assertThat(command("merge", id, "dev", "--on-conflict", "branch").output())
                .contains("Merged as version", "1 inserted, 2 updated, 1 deleted");
        assertThat(command("changes", id, "--consumer", "sink", "--advance")
                        .output()
                        .lines())
                .hasSize(6)
                .endsWith("{\"id\":10,\"text\":\"branch\",\"_change_type\":\"insert\"}");
        assertThat(table.feed(Map.of("consumer", "sink"))).isEmpty();
    }
}
