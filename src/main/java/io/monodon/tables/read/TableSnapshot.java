package io.monodon.tables.read;

import io.monodon.arrow.BatchStream;
import io.monodon.base.Execution;
import io.monodon.derive.source.SourceVersion;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// One version of a table as a caller may read it. It holds nothing that needs closing.
public sealed interface TableSnapshot permits LanceSnapshot, IcebergSnapshot {
    /// What a restricted caller is told in place of a plan, whose choices and counts depend on hidden rows.
    String NO_PLAN = "The plan is not shown, since your grant has a row rule\n";

    /// And in place of the table's size.
    long GUESSED_ROWS = 100_000;

    /// The version, for work that reads it part by part. Fails under row rules, which such work would not see.
    SourceVersion source();

    /// A Lance version, or an Iceberg snapshot's id; 0 for a table that has none.
    long version();

    /// Whether the caller sees something else in place of some of a top-level column's values.
    boolean isMasked(String column);

    /// The columns that hold users' values, as [#scan] gives them.
    Schema schema();

    /// The columns that a scan can name beside the table's own.
    List<Field> systemColumns();

    /// Known without reading any file.
    long estimatedRows();

    /// How a scan with this filter would find its rows.
    String explain(@Nullable String filter, Execution execution);

    /// The first `limit` rows that a filter keeps, read as they are pulled. Blobs come as their bytes.
    ///
    /// @param columns null for all
    BatchStream scan(@Nullable List<String> columns, @Nullable String filter, long limit, Execution execution);

    /// At least the rows that a filter keeps, for a reader that tests them itself. Others are left out only where that
    /// saves work.
    BatchStream scanLoosely(List<String> columns, @Nullable String filter, Execution execution);
}
