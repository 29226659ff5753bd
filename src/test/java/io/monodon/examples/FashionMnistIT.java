package io.monodon.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Sdk;
import io.monodon.testing.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs `examples/fashion-mnist`, kills the server, and holds what is left against upstream Lance.
@Tag("partner")
class FashionMnistIT {
    private static final String COMPARE = """
            const { loadImages, readImages } = await import(args.module);
            const [train, queries] = [readImages("train"), readImages("t10k")];
            const served = await (await lancedb.connect("db://fashion", { hostOverride: args.url, apiKey: args.key })).openTable("images");
            const embedded = await loadImages(await lancedb.connect(args.folder), "embedded", train);
            const column = (result, name) => Array.from(result.getChild(name).toArray());
            const both = (query) => Promise.all([served, embedded].map((table) => query(table).toArrow()));

            const filters = ["label = 3", "label IN (5, 7, 9) AND id >= 1000", "NOT (label < 8 OR id IS NULL)"];
            let searches = 0;
            for (const metric of ["l2", "cosine", "dot"]) {
              for (const filter of filters) {
                const vector = queries.vector(searches++);
                const [ours, theirs] = await both((table) => table.vectorSearch(vector).distanceType(metric).where(filter).limit(10));
                assert.deepEqual(column(ours, "id"), column(theirs, "id"), `${metric} where ${filter}`);
                column(theirs, "_distance").forEach((far, n) => assert.ok(Math.abs(far - column(ours, "_distance")[n]) <= 1e-5 * (1 + Math.abs(far))));
              }
            }
            for (const count of [1, 20, 512]) {
              const offsets = Array.from({ length: count }, (_, n) => (count + n * 104729) % 60000);
              const [ours, theirs] = await both((table) => table.takeOffsets(offsets));
              const whole = (result) => result.toArray().map((row) => [row.id, row.label, row.vector.toArray()]);
              assert.equal(ours.numRows, count);
              assert.deepEqual(whole(ours), whole(theirs));
            }

            fs.symlinkSync(args.location, `${args.folder}/ours.lance`);
            let rows = 0;
            for await (const batch of (await (await lancedb.connect(args.folder)).openTable("ours")).query()) {
              for (const row of batch) {
                assert.deepEqual([row.id, row.label], [rows, train.labels[rows]]);
                assert.deepEqual(row.vector.toArray(), train.vector(rows++));
              }
            }
            return { searches, rows, served: await served.countRows() };""";

    @Test
    void bothTablesSurviveAKillAndAnswerAsUpstreamDoes(@TempDir Path folder) throws Exception {
        try (Server server = Server.start(Map.of())) {
            var example = new ProcessBuilder("examples/fashion-mnist/run").redirectErrorStream(true);
            example.environment().putAll(Map.of("MONODON_URL", server.url(), "MONODON_KEY", server.key()));
            Process process = example.start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.waitFor()).as(output).isZero();
            assertThat(output).contains("fashion.images has 60000 rows", "Ankle boot=6000");

            server.kill();
            server.restart();

            String location =
                    server.request().post("/v1/table/fashion$images/describe").path("location");
            JsonNode seen = Sdk.run(
                    COMPARE,
                    Map.of(
                            "module",
                            Path.of("examples/fashion-mnist/images.mjs").toUri().toString(),
                            "url",
                            server.url(),
                            "key",
                            server.key(),
                            "folder",
                            folder,
                            "location",
                            location));
            assertThat(seen).hasToString("{\"searches\":9,\"rows\":60000,\"served\":60000}");
            try (RESTCatalog catalog = Iceberg.connect(server)) {
                List<List<Object>> labels = Iceberg.read(catalog.loadTable(TableIdentifier.of("fashion", "labels")));
                assertThat(labels).hasSize(60_000).contains(List.of(0, 9, "Ankle boot"), List.of(59_999, 5, "Sandal"));
            }
        }
    }
}
