package io.monodon.derive.diff;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.derive.source.IcebergVersion;
import io.monodon.derive.source.SourceVersion;
import io.monodon.iceberg.BatchReader;
import io.monodon.iceberg.RandomTable;
import io.monodon.testing.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class IcebergDiffTest {
    @RegisterExtension
    final Memory memory = new Memory();

    static IntStream seeds() {
        return IntStream.range(4, 4 + Integer.getInteger("seeds", 2));
    }

    /// The histories have every type and file format, both kinds of delete, and changes of the schema and partitions.
    @ParameterizedTest
    @MethodSource("seeds")
    void replaysBetweenSnapshotsInBothDirections(int seed) {
        Table table = new RandomTable(seed).table();
        List<IcebergVersion> versions = StreamSupport.stream(table.snapshots().spliterator(), false)
                .map(snapshot -> new IcebergVersion(table, RandomTable.FOLDERS, snapshot.snapshotId()))
                .toList();
        for (int i = 1; i < versions.size(); i++) {
            assertReplays(versions.get(i - 1), versions.get(i));
        }
        assertReplays(versions.getFirst(), versions.getLast());
        assertReplays(versions.getLast(), versions.getFirst());
    }

    private void assertReplays(IcebergVersion from, IcebergVersion to) {
        VersionDiff diff = VersionDiff.of(from, to);
        // A struct with other members cannot be compared with what it was.
        List<String> reshaped = diff.columns().changes().stream()
                .filter(column -> column.change() == ColumnChange.Change.WIDENED
                        && !column.after().getChildren().isEmpty())
                .map(ColumnChange::name)
                .toList();
        RowChanges changes = diff.rows(new Selection(namesOf(to), null, null), memory.execution());
        List<Map<String, Object>> feed = Replay.inPages(changes, Long.MAX_VALUE);
        assertThat(changes.count()).isEqualTo(Replay.countsOf(feed));
        List<String> comparable =
                namesOf(to).stream().filter(name -> !reshaped.contains(name)).toList();
        List<Map<String, Object>> before =
                Replay.reshape(read(from), diff.columns().changes());
        List<Map<String, Object>> after = read(to);
        Stream.concat(before.stream(), after.stream())
                .forEach(row -> row.keySet().retainAll(comparable));
        List<Map<String, Object>> narrow = reshaped.isEmpty()
                ? feed
                : Replay.inPages(diff.rows(new Selection(comparable, null, null), memory.execution()), 500);
        assertThat(Replay.apply(before, narrow)).isEqualTo(Replay.counted(after));
    }

    private static List<String> namesOf(IcebergVersion version) {
        return version.schema().getFields().stream().map(Field::getName).toList();
    }

    private List<Map<String, Object>> read(IcebergVersion version) {
        var rows = new ArrayList<Map<String, Object>>();
        BatchReader reader = version.reader(memory.execution());
        for (SourceVersion.Part part : version.parts(List.of())) {
            FileScanTask task = IcebergVersion.taskOf(part);
            rows.addAll(Replay.rows(reader.read(task, version.columns(), reader.live(task))));
        }
        return rows;
    }
}
