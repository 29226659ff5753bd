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
    /// The version, for work that reads it part by part.
    SourceVersion source();

    /// A Lance version, or an Iceberg snapshot's id; 0 for a table that has none.
    default long version() {
        return source().version();
    }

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
