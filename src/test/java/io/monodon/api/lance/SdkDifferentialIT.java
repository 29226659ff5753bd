package io.monodon.api.lance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Seeded random programs, played through the SDK against the server and against embedded upstream.
class SdkDifferentialIT {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void theServerAgreesWithEmbeddedUpstream(int seed) {
        Sandbox sandbox = Sandbox.create(Server.shared());
        // Version numbers are compared, and a compaction would take two.
        Server.shared()
                .request()
                .contentType("application/json")
                .body(Map.of("enabled", false))
                .put("/api/v1/entries/" + sandbox.name() + "/policy")
                .then()
                .statusCode(200);
        JsonNode agreed = new Remote(Server.shared(), sandbox.name())
                .run(
                        """
                const { play } = await import(args.module);
                return play({ ours: db, theirs: embedded, seed: args.seed, steps: 120, rows });""",
                        Map.of(
                                "module",
                                Path.of("src/test/node/programs.mjs").toUri().toString(),
                                "seed",
                                seed));
        assertThat(agreed.get("succeeded").asInt())
                .as("steps that both sides took, in %s", agreed)
                .isGreaterThan(100);
    }

    @Test
    void fiveConnectionsUpsertOneNewKeyOnce() {
        new Remote(Server.shared()).run("""
                const table = await db.createTable("t", numbered(0, 1));
                const upsert = (into, data) => into.mergeInsert("id").whenMatchedUpdateAll().whenNotMatchedInsertAll().execute(data);
                const handles = await Promise.all(range(0, 5).map(async () => (await connect()).openTable("t")));
                await Promise.all(handles.map((handle) => upsert(handle, numbered(7, 8))));
                await assert.rejects(upsert(table, [...numbered(42, 43), ...numbered(42, 43)]), /400.*42/s);
                assert.deepEqual(await ids(table.query()), [0, 7]);""");
    }
}
