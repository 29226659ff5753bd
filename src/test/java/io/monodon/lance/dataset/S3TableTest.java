package io.monodon.lance.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.lance.dataset.compaction.Compaction;
import io.monodon.lance.dataset.edit.Deletes;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableOptions;
import io.monodon.testing.FaultyProxy;
import io.monodon.testing.Ids;
import io.monodon.testing.S3;
import io.monodon.testing.Sdk;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Tables on S3, 20 ms away, shared with upstream.
class S3TableTest extends TableFixture {
    private final S3 s3 = S3.shared();
    private final String database = s3.newLocation();

    private JsonNode upstreamOnS3(String code) {
        return Sdk.run(
                "const table = await (await lancedb.connect(args.database, { storageOptions: args.options })).openTable('t');"
                        + code,
                Map.of("database", database, "options", s3.lanceOptions()));
    }

    @Test
    void aCallerWhoHasSeenANewerVersionGetsItAtOnce() {
        Dataset reader = open(s3.open(database + "/t.lance"));
        Ids.create(reader, 0, 1, TableOptions.DEFAULT, memory.execution());
        Dataset writer = open(s3.open(database + "/t.lance"));
        for (int id = 1; id < 4; id++) {
            assertThat(ids(reader.latest(append(writer, id, id + 1).version()))).isEqualTo(Ids.range(0, id + 1));
        }
    }

    @Test
    void bothSidesWriteOneTableAndWarmReadsAskNothing() throws Exception {
        try (var distance = new FaultyProxy(s3.port(), Duration.ofMillis(20))) {
            Dataset dataset = open(s3.open(database + "/t.lance", distance.url(), 64 << 20));
            Ids.create(dataset, 0, 100_000, TableOptions.DEFAULT, memory.execution());
            var theirs = CompletableFuture.runAsync(() -> upstreamOnS3("""
                    for (let n = 0n; n < 4n; n++) {
                      await table.add([{ id: 200_000n + n, text: "theirs" }]);
                      await table.delete(`id = ${n}`);
                    }"""));
            for (int n = 0; n < 4; n++) {
                append(dataset, 300_000 + n, 300_001 + n);
                Deletes.run(dataset, "id = " + (4 + n), memory.execution());
            }
            theirs.join();
            dataset.createBranch("team/a", dataset.latest(Long.MAX_VALUE));
            dataset.tags()
                    .create(
                            "last",
                            Compaction.run(dataset, FragmentWriter.FULL_ROWS, memory.execution())
                                    .snapshot());

            List<Long> expected = Stream.of(
                            Ids.range(8, 100_000), Ids.range(200_000, 200_004), Ids.range(300_000, 300_004))
                    .flatMap(List::stream)
                    .toList();
            Snapshot latest = dataset.latest();
            assertThat(ids(latest).stream().sorted().toList()).isEqualTo(expected);
            assertThat(distance.count(() -> ids(latest))).isZero();
            JsonNode seen = upstreamOnS3("""
                    const branch = await (await table.branches()).checkout("team/a");
                    await table.checkout("last");
                    return Promise.all([table, branch].map(async (side) => (await side.query().toArrow()).getChild("id").toArray().sort()));""");
            assertThat(seen)
                    .hasSize(2)
                    .allSatisfy(side -> assertThat(Ids.of(side)).isEqualTo(expected));
        }
    }
}
