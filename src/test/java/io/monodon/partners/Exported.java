package io.monodon.partners;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.monodon.api.lance.Remote;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.time.Duration;
import java.util.Map;

/// An earlier version of a Lance table, exported as the Iceberg table `exported`.
final class Exported {
    private Exported() {}

    static void make(Sandbox sandbox) {
        new Remote(sandbox.server(), sandbox.name()).run("""
                const item = (type) => new arrow.Field("item", type, true);
                const columns = {
                  id: [new arrow.Int32(), 1], big: [new arrow.Uint64(), 2n ** 63n], text: [new arrow.Utf8(), "żółć"],
                  day: [new arrow.DateDay(), new Date(86400000)],
                  vector: [new arrow.FixedSizeList(2, item(new arrow.Float32())), [0.5, 2]],
                  point: [new arrow.Struct([new arrow.Field("x", new arrow.Int32(), true)]), { x: 7 }],
                };
                const schema = new arrow.Schema(Object.entries(columns).map(([name, [type]]) => new arrow.Field(name, type, true)));
                const full = Object.fromEntries(Object.entries(columns).map(([name, [, value]]) => [name, value]));
                const empty = Object.fromEntries(Object.keys(columns).map((name) => [name, null]));
                const table = await db.createTable("original", [full, { ...empty, id: 2 }, { ...full, id: 3 }], { schema });
                await table.delete("id = 3");
                await table.delete("id = 1");""");
        export(sandbox, "original", Map.of("to", sandbox.id("exported"), "version", 2));
    }

    static void export(Sandbox sandbox, String table, Map<String, ?> request) {
        Server server = sandbox.server();
        String job = Sandbox.post(server.request(), "/api/v1/tables/" + sandbox.id(table) + "/export", request)
                .then()
                .statusCode(202)
                .extract()
                .path("id");
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(
                                server.request().get("/api/v1/jobs/" + job).asString())
                        .contains("\"state\":\"done\""));
    }

    static void check(SqlEngine engine, String table) {
        assertThat(engine.sql("SELECT id FROM " + table)).containsExactlyInAnyOrder("1", "2");
        assertThat(engine.sql("SELECT CAST(big AS VARCHAR(30)), text, day, element_at(vector, 1), point.x FROM " + table
                        + " WHERE id = 1"))
                .containsExactly("9223372036854775808,żółć,1970-01-02,0.5,7");
        assertThat(engine.sql("SELECT id FROM " + table
                        + " WHERE big IS NULL AND text IS NULL AND vector IS NULL AND point.x IS NULL"))
                .containsExactly("2");
    }
}
