package io.monodon.soak;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.api.lance.Remote;
import io.monodon.maintenance.Upkeep;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/// Writes through the LanceDB SDK: to `plain`, and to `indexed`, which has a vector, a text and a scalar index, a
/// computed column, and the view `derived`.
final class LanceWriter {
    private static final String ROWS = """
            const vector = (id) => range(0, 32).map((n) => Math.sin((id + 1) * (n + 1) * 12.9898));
            const row = ({ id, text }) => args.table === "plain" ? { id, text } : { id, text, vector: vector(id) };
            """;

    private final Remote remote;
    private final String table;
    private final Model model;

    LanceWriter(Remote remote, String table, Model model) {
        this.remote = remote;
        this.table = table;
        this.model = model;
        run("""
                const table = await db.createTable(args.table, Object.entries(args.rows).map(([id, text]) => row({ id: +id, text })));
                if (args.table === "plain") return;
                await table.addColumns({ computed: [{ name: "loud", valueSql: "upper(text)" }] });
                for (const [column, config] of [["id"], ["vector"], ["text", lancedb.Index.fts()]]) {
                  await table.createIndex(column, { config, waitTimeoutSeconds: 60 });
                }
                const query = `SELECT id, text, embed(text, 'standin') AS vector FROM ${args.name}.indexed`;
                await ended(await admin("POST", `materialized-views/${args.name}.derived`, { query, auto_refresh: true }));
                """, model.rows());
    }

    private JsonNode run(String code, Object rows) {
        return Upkeep.run(remote, ROWS + code, Map.of("table", table, "rows", rows));
    }

    /// Makes writes back to back, and looks for each row at once. Notes how long each write and each search took.
    void write(int count, Latencies latencies) {
        JsonNode times = run("""
                const table = await db.openTable(args.table);
                const times = { write: [], search: [] };
                const timed = async (kind, work) => {
                  const start = performance.now();
                  const result = await work();
                  times[kind].push(performance.now() - start);
                  return result;
                };
                for (const write of args.rows) {
                  const where = `id = ${write.id}`;
                  await timed("write", {
                    APPEND: () => table.add([row(write)]),
                    UPDATE: () => table.update({ where, values: { text: write.text } }),
                    UPSERT: () => table.mergeInsert("id").whenMatchedUpdateAll().whenNotMatchedInsertAll().execute([row(write)]),
                    DELETE: () => table.delete(where),
                  }[write.kind]);
                  const queries = [table.query().where(where)];
                  if (args.table === "indexed") {
                    queries.push(table.query().fullTextSearch(write.text.split(" ")[1]), table.query().nearestTo(vector(write.id)).limit(1));
                  }
                  const found = await timed("search", () => Promise.all(queries.map(ids)));
                  for (const hits of found) assert.equal(hits.includes(write.id), write.kind !== "DELETE", JSON.stringify([write, found]));
                }
                return times;
                """, model.next(count));
        times.forEachEntry(
                (kind, each) -> each.forEach(millis -> latencies.add(table + " " + kind, millis.asDouble())));
    }

    /// The server and upstream Lance must both find the model's rows, also in what is derived from them.
    void check() {
        JsonNode copies = run("""
                const copies = [];
                for (const name of args.table === "plain" ? ["plain"] : ["indexed", "derived"]) {
                  const whole = { plain: "true", indexed: "loud = upper(text)", derived: "vector IS NOT NULL" }[name];
                  for (const table of [await db.openTable(name), await native.openTable(name, [args.name])]) {
                    assert.equal(await table.countRows(whole), await table.countRows(), name);
                    copies.push(await rows(table.query().select(["id", "text"])));
                  }
                }
                return copies;
                """, List.of());
        for (JsonNode copy : copies) {
            assertThat(copy.valueStream()
                            .collect(Collectors.toMap(
                                    row -> row.get("id").asInt(),
                                    row -> row.get("text").asText())))
                    .as(table)
                    .isEqualTo(model.rows());
        }
    }
}
