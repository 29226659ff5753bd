package io.monodon.derive.diff;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.arrow.BatchStream;
import io.monodon.testing.RandomData;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.Field;

/// Applies a feed as a consumer would, to rows that are maps from names to values.
public final class Replay {
    private Replay() {}

    /// Reads and closes a stream. Whole numbers and floats get one type each, so that a widened value is equal.
    public static List<Map<String, Object>> rows(BatchStream stream) {
        List<Field> fields = stream.schema().getFields();
        var rows = new ArrayList<Map<String, Object>>();
        for (List<Object> values : RandomData.rows(stream)) {
            var row = new HashMap<String, Object>();
            for (int i = 0; i < fields.size(); i++) {
                row.put(
                        fields.get(i).getName(),
                        switch (values.get(i)) {
                            case Integer number -> number.longValue();
                            case Short number -> number.longValue();
                            case Float number -> number.doubleValue();
                            case null, default -> values.get(i);
                        });
            }
            rows.add(row);
        }
        return rows;
    }

    /// The rows in the columns of the version after.
    public static List<Map<String, Object>> reshape(List<Map<String, Object>> rows, List<ColumnChange> changes) {
        var reshaped = new ArrayList<Map<String, Object>>();
        for (Map<String, Object> before : rows) {
            var row = new HashMap<>(before);
            for (ColumnChange column : changes) {
                switch (column.change()) {
                    case ADDED, REPLACED -> row.put(column.name(), null);
                    case DROPPED -> row.remove(column.name());
                    case RENAMED ->
                        row.put(column.name(), row.remove(column.before().getName()));
                    case WIDENED -> {}
                }
            }
            reshaped.add(row);
        }
        return reshaped;
    }

    /// Gives the rows [#counted]. Fails on a row that is not there to be taken out, and on an update that is out of
    /// order
    /// or changes nothing.
    public static Map<Map<String, Object>, Long> apply(List<Map<String, Object>> rows, List<Map<String, Object>> feed) {
        var table = new HashMap<>(counted(rows));
        var arriving = new ArrayList<Map<String, Object>>();
        Map<String, Object> updated = null;
        for (Map<String, Object> change : feed) {
            var row = new HashMap<>(change);
            String type = row.remove("_change_type").toString();
            assertThat(updated != null).isEqualTo(type.equals("update_after"));
            assertThat(row).isNotEqualTo(updated);
            updated = type.equals("update_before") ? row : null;
            if (type.equals("insert") || type.equals("update_after")) {
                arriving.add(row);
            } else {
                assertThat(table.merge(row, -1L, Long::sum))
                        .as("%s is in the table", change)
                        .isNotNegative();
            }
        }
        assertThat(updated).isNull();
        arriving.forEach(row -> table.merge(row, 1L, Long::sum));
        table.values().removeIf(count -> count == 0);
        return table;
    }

    /// How often each row occurs, which compares far faster than two lists in any order.
    public static Map<Map<String, Object>, Long> counted(List<Map<String, Object>> rows) {
        return rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
    }

    /// The whole feed, in pages of so many rows.
    static List<Map<String, Object>> inPages(RowChanges changes, long limit) {
        var rows = new ArrayList<Map<String, Object>>();
        for (OptionalLong start = OptionalLong.of(0); start.isPresent(); ) {
            ChangeStream page = changes.read(changes.selection().columns(), start.getAsLong(), limit);
            List<Map<String, Object>> read = rows(page);
            assertThat((long) read.size()).isLessThanOrEqualTo(limit);
            rows.addAll(read);
            start = page.rest();
        }
        return rows;
    }

    static RowChanges.Counts countsOf(List<Map<String, Object>> feed) {
        ToLongFunction<String> count = type -> feed.stream()
                .filter(row -> row.get("_change_type").toString().equals(type))
                .count();
        return new RowChanges.Counts(
                count.applyAsLong("insert"), count.applyAsLong("update_after"), count.applyAsLong("delete"));
    }
}
