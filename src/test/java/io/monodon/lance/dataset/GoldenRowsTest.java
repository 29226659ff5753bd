package io.monodon.lance.dataset;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.RowRanges;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.query.TableBlobs;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.TableOptions;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Golden;
import io.monodon.testing.RandomData;
import io.monodon.testing.SameRows;
import io.monodon.testing.Upstream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// The rows and blobs of upstream's datasets, and upstream's reading of our rewrite of each.
@Tag(Golden.TAG)
class GoldenRowsTest extends TableFixture {
    static Stream<String> datasets() throws IOException {
        return Golden.names().stream().filter(name -> !name.contains("legacy"));
    }

    static Stream<String> datasetsWithBlobs() throws IOException {
        return datasets().filter(name -> name.startsWith("blob"));
    }

    private Snapshot golden(String name) {
        return open(new LocalStore(Golden.dataset(name).resolve("table.lance"))).latest();
    }

    private BatchStream expected(String name, String file) throws IOException {
        return Ipc.read(new ByteArrayInputStream(Golden.expected(name, file)), memory.allocator());
    }

    private BatchStream scan(Snapshot snapshot) {
        return Queries.run(snapshot, Query.builder().build(), memory.execution());
    }

    @ParameterizedTest
    @MethodSource("datasets")
    void givesTheExpectedRows(String name) throws IOException {
        BatchStream expected = expected(name, "expected.arrow");
        BatchStream actual = scan(golden(name));
        List<List<Object>> rows = RandomData.rows(expected);
        SameRows.check(RandomData.rows(actual), rows, actual.schema(), name);
        assertThat(types(actual.schema())).isEqualTo(types(expected.schema()));
    }

    private static List<String> types(Schema schema) {
        return LanceSchema.of(schema).flatten().map(LanceField::toString).toList();
    }

    @ParameterizedTest
    @MethodSource("datasetsWithBlobs")
    void givesTheExpectedBlobs(String name) throws IOException {
        List<Object> expected = RandomData.rows(expected(name, "expected.blobs.arrow")).stream()
                .map(List::getLast)
                .toList();
        for (Snapshot table : List.of(golden(name), rewrite(golden(name)))) {
            BatchStream blobs = new TableBlobs(table, "b")
                    .read(LongStream.range(0, table.rowCount()).toArray(), memory.execution());
            assertThat(RandomData.rows(blobs).stream().map(List::getFirst).toList())
                    .isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @MethodSource("datasets")
    void upstreamReadsOurRewrite(String name) throws IOException {
        Snapshot rewritten = rewrite(golden(name));
        Upstream.Answer answer = Upstream.query(folder, List.of("table.query()"), memory.allocator())
                .getFirst();
        assertThat(answer.error()).isNull();
        // The descriptors of blobs say where they lie, which a rewrite changes.
        BatchStream expected = name.startsWith("blob") ? scan(rewritten) : expected(name, "expected.arrow");
        SameRows.check(answer.rows(), RandomData.rows(expected), expected.schema(), name);
    }

    /// Copies the live rows into a new table of the same file version.
    private Snapshot rewrite(Snapshot source) {
        Dataset copy = open();
        FileVersion version = source.manifest().fileVersion();
        try (var writer = new FragmentWriter(copy.files(), source.schema(), version, memory.allocator())) {
            for (TableFragment fragment : source.fragments()) {
                var live = new RowRanges.Builder();
                IntStream.range(0, fragment.physicalRows())
                        .filter(row -> !source.deletions(fragment).contains(row))
                        .forEach(live::add);
                List<LanceField> fields = source.schema().fields();
                try (FragmentReader reader = source.open(fragment);
                        Batch batch = Batches.build(
                                fields.size(),
                                live.build().rowCount(),
                                i -> reader.column(fields.get(i)).read(live.build(), memory.allocator()))) {
                    writer.write(batch, null);
                }
            }
            var rows = new StagedRows(source.schema(), version, writer.finish());
            return copy.commits()
                    .create(rows.asOverwrite(), new TableOptions(version, false))
                    .orElseThrow();
        }
    }
}
