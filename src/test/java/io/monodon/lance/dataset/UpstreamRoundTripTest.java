package io.monodon.lance.dataset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.Cancellation;
import io.monodon.base.Execution;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableOptions;
import io.monodon.testing.RandomData;
import io.monodon.testing.RandomTables;
import io.monodon.testing.SameRows;
import io.monodon.testing.Upstream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/// Random schemas and rows, written by one engine and read by the other.
class UpstreamRoundTripTest extends TableFixture {
    private static final int SEEDS = Integer.getInteger("seeds", 5);
    private static final int COLUMNS = Integer.getInteger("columns", 8);

    static Stream<Arguments> cases() {
        return Arrays.stream(FileVersion.values())
                .flatMap(version -> IntStream.range(0, SEEDS).mapToObj(seed -> Arguments.of(version, seed)));
    }

    private Schema schema;
    private List<List<Object>> expected;

    private BatchStream generate(FileVersion version, int seed, boolean hints) {
        var tables = new RandomTables(31L * seed + version.minor(), version, hints);
        schema = tables.schema(COLUMNS);
        var random = new Random(31L * seed);
        List<Batch> batches = IntStream.range(0, 1 + seed % 3)
                .mapToObj(_ -> tables.batch(schema, 1 + random.nextInt(2 << random.nextInt(4, 12)), memory.allocator()))
                .toList();
        expected = batches.stream()
                .flatMap(batch -> RandomData.rows(batch).stream())
                .toList();
        return Batches.stream(schema, batches);
    }

    /// With little memory the writer cuts small pages, so that upstream's batches span several.
    @ParameterizedTest
    @MethodSource("cases")
    void upstreamReadsOurs(FileVersion version, int seed) {
        long limit = seed % 2 == 0 ? Long.MAX_VALUE : 4 << 20;
        try (BatchStream rows = generate(version, seed, true);
                var forWriter = new Execution(
                        memory.allocator().newChildAllocator("writer", 0, limit), Cancellation.withoutDeadline());
                var writer =
                        new FragmentWriter(open().files(), LanceSchema.of(schema), version, forWriter.allocator())) {
            var staged =
                    new StagedRows(LanceSchema.of(schema), version, writer.writeAll(rows, forWriter.cancellation()));
            open().commits().create(staged.asOverwrite(), new TableOptions(version, false));
        }
        int[] offsets = new Random(seed)
                .ints(20, 0, expected.size())
                .sorted()
                .distinct()
                .toArray();
        // Upstream cannot read a fixed-size list of structs together with other columns, even from its own files.
        for (int column = 0; column < COLUMNS; column++) {
            String select = ".select(['c" + column + "'])";
            List<Upstream.Answer> answers = Upstream.query(
                    folder,
                    List.of("table.query()" + select, "table.takeOffsets(" + Upstream.js(offsets) + ")" + select),
                    memory.allocator());
            int index = column;
            var field = new Schema(List.of(schema.getFields().get(column)));
            List<List<Object>> values =
                    expected.stream().map(row -> row.subList(index, index + 1)).toList();
            assertThat(answers)
                    .as("%s", field)
                    .extracting(Upstream.Answer::error)
                    .containsOnlyNulls();
            SameRows.check(answers.getFirst().rows(), values, field, "the scan");
            SameRows.check(
                    answers.getLast().rows(),
                    Arrays.stream(offsets).mapToObj(values::get).toList(),
                    field,
                    "the take");
        }
    }

    @ParameterizedTest
    @MethodSource("cases")
    void weReadUpstreams(FileVersion version, int seed) {
        Upstream.create(folder, version, generate(version, seed, false));
        Snapshot table = open().latest();
        assertThat(table.manifest().fileVersion()).isEqualTo(version);
        SameRows.check(rows(table, null), expected, schema, "the scan");
        SameRows.check(
                rows(table, "_rowid % 7 = 3"),
                IntStream.range(0, expected.size())
                        .filter(row -> row % 7 == 3)
                        .mapToObj(expected::get)
                        .toList(),
                schema,
                "every seventh row");
    }

    @Test
    void aSchemaThatUpstreamCouldNotReadIsRefusedEvenWithoutRows() {
        var dates = new Schema(List.of(RandomData.field("d", "dict:date32:day:int8:false")));
        assertThatThrownBy(() -> Overwrites.create(
                        open(), Batches.stream(dates, List.of()), TableOptions.DEFAULT, memory.execution()))
                .hasMessageContaining("Lance cannot store column 'd'");
    }

    private List<List<Object>> rows(Snapshot table, String filter) {
        return RandomData.rows(Queries.run(table, Query.builder().filter(filter).build(), memory.execution()));
    }
}
