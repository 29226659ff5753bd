package io.monodon.tables.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.derive.source.IcebergVersion;
import io.monodon.iceberg.RandomTable;
import io.monodon.testing.Memory;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IcebergSnapshotTest {
    @RegisterExtension
    final Memory memory = new Memory();

    private static IcebergVersion current(RandomTable random) {
        return new IcebergVersion(random.table(), RandomTable.FOLDERS, null);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 2})
    void scansTheRowsThatAFilterKeeps(long seed) throws IOException {
        var random = new RandomTable(seed);
        var snapshot = new IcebergSnapshot(current(random), null);
        List<List<?>> all = random.read(random.table().schema().select("id", "part", "day", "key")).stream()
                .<List<?>>map(row -> (List<?>) row)
                .toList();
        Map<String, Predicate<List<?>>> filters = Map.of(
                "id >= 300 AND id < 900", row -> (Long) row.get(0) >= 300 && (Long) row.get(0) < 900,
                "id > 1.5 AND 5 > id", row -> (Long) row.get(0) > 1 && (Long) row.get(0) < 5,
                "id IN (3, 700, NULL) OR part = 'é'",
                        row -> Set.of(3L, 700L).contains(row.get(0)) || "é".equals(row.get(1)),
                "id IN (2.0, 3.5)", row -> row.get(0).equals(2L),
                "part <> 'a' AND key.small > 0",
                        row -> "é".equals(row.get(1)) && (Long) ((List<?>) row.get(3)).getFirst() > 0,
                "NOT (part = 'a') OR part IS NULL", row -> !"a".equals(row.get(1)),
                "day <= DATE '1969-12-31'", row -> row.get(2) instanceof Long day && day < 0,
                "day < TIMESTAMP '1970-01-01 00:00:01'", row -> row.get(2) instanceof Long day && day <= 0);

        filters.forEach((sql, test) -> {
            List<Object> expected = all.stream()
                    .filter(test)
                    .<Object>map(row -> List.of(row.getFirst()))
                    .toList();
            assertThat(Set.copyOf(
                            RandomTable.read(snapshot.scan(List.of("id"), sql, Long.MAX_VALUE, memory.execution()))))
                    .as(sql)
                    .isEqualTo(Set.copyOf(expected));
            assertThat(RandomTable.read(snapshot.scan(null, sql, 5, memory.execution())))
                    .as(sql)
                    .hasSize(Math.min(5, expected.size()));
        });
    }

    @Test
    void opensNoFileThatItsBoundsRuleOut() throws IOException {
        var random = new RandomTable(1);
        random.table().newAppend().commit();
        random.files().stream()
                .filter(task -> task.file().format() != org.apache.iceberg.FileFormat.AVRO)
                .forEach(task -> random.table().io().deleteFile(task.file().location()));
        var snapshot = new IcebergSnapshot(current(random), null);

        assertThat(RandomTable.read(snapshot.scan(null, "id < 0", 1, memory.execution())))
                .isEmpty();
        assertThatThrownBy(() -> RandomTable.read(snapshot.scan(null, "id + 0 < 0", 1, memory.execution())))
                .hasMessageContaining("Cannot take the rows");
    }
}
