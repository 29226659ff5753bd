package io.monodon.lance.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Engine;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.dataset.edit.Deletes;
import io.monodon.lance.expr.rules.Restriction;
import io.monodon.lance.expr.rules.RowRule;
import io.monodon.lance.expr.rules.RuledTable;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableOptions;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import io.monodon.testing.RandomTables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VisibleRowsTest {
    private static final int ROWS = 300;

    @RegisterExtension
    final Memory memory = new Memory();

    /// One rule shows all of every second row, another only the position of every third, and a third masks every
    /// fifth.
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void rulesCombineValueByValueInColumnsOfAnyType(long seed, @TempDir Path folder) {
        var tables = new RandomTables(seed, FileVersion.V2_2, false);
        Schema values = tables.schema(12);
        Field position = RandomData.field("position", "int32");
        var schema = new Schema(
                Stream.concat(values.getFields().stream(), Stream.of(position)).toList());
        var columns =
                new ArrayList<>(tables.batch(values, ROWS, memory.allocator()).columns());
        columns.add(Vectors.integers(position, ROWS, row -> row, memory.allocator()));
        try (var engine = new Engine(1 << 20);
                BatchStream rows = Batches.stream(schema, List.of(new Batch(columns, ROWS)))) {
            Dataset dataset = engine.open(new LocalStore(folder));
            var _ = Overwrites.create(dataset, rows, TableOptions.DEFAULT, memory.execution());
            Snapshot whole =
                    Deletes.run(dataset, "position % 7 = 0", memory.execution()).snapshot();
            var table = new RuledTable(whole.schema().toArrow(), Map.of(), Set.of(), Map.of());
            Restriction restriction = Restriction.of(
                    List.of(
                            new RowRule(
                                    "position % 5 = 0",
                                    null,
                                    values.getFields().stream().collect(Collectors.toMap(Field::getName, _ -> "NULL"))),
                            new RowRule("position % 3 = 0", List.of("position"), null),
                            new RowRule("position % 2 = 0", null, null)),
                    table,
                    table);

            var expected = new ArrayList<List<Object>>();
            for (List<Object> row : read(whole)) {
                int at = ((Number) row.getLast()).intValue();
                if (at % 2 != 0) {
                    row = new ArrayList<>(Collections.nCopies(values.getFields().size(), null));
                    row.add(at);
                }
                if (at % 2 == 0 || at % 3 == 0 || at % 5 == 0) {
                    expected.add(row);
                }
            }
            // The second time, the rows come from the cache.
            for (int time = 0; time < 2; time++) {
                assertThat(read(VisibleRows.of(whole, restriction, memory.execution())))
                        .isEqualTo(expected);
            }
        }
    }

    private List<List<Object>> read(Snapshot snapshot) {
        return RandomData.rows(Queries.run(snapshot, Query.builder().build(), memory.execution()));
    }
}
