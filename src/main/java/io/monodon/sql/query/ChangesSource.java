package io.monodon.sql.query;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.base.Execution;
import io.monodon.derive.diff.ChangeType;
import io.monodon.sql.pool.Source;
import io.monodon.tables.read.TableChanges;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The rows of a table's feed. Which columns a query reads has no effect on which rows have changed, and its filter is
/// left to DuckDB, since a feed's own would turn updates into inserts and deletes.
record ChangesSource(TableChanges changes, Schema schema, long estimatedRows) implements Source {
    /// @param system the table's system columns that the query names
    ChangesSource(TableChanges changes, List<Field> system, long estimatedRows) {
        this(
                changes,
                new Schema(Stream.concat(
                                changes.schema().getFields().stream(),
                                changes.rowId().filter(system::contains).stream())
                        .toList()),
                estimatedRows);
    }

    @Override
    public BatchStream scan(List<String> columns, @Nullable String hint, Execution execution) {
        BatchStream rows = changes.scan(
                columns.stream()
                        .filter(name -> !name.equals(ChangeType.COLUMN.getName()))
                        .toList(),
                execution);
        List<Field> fields = columns.stream().map(rows.schema()::findField).toList();
        return Batches.map(
                rows,
                new Schema(fields),
                batch -> Batches.build(
                        fields.size(),
                        batch.rowCount(),
                        i -> Vectors.share(batch.column(columns.get(i)), fields.get(i), execution.allocator())));
    }

    @Override
    public String explain(@Nullable String hint, Execution execution) {
        return "Changes: from=" + changes.from().label() + ", to="
                + changes.to().label();
    }
}
