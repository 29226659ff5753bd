package io.monodon.sql.pool;

import io.monodon.arrow.BatchStream;
import io.monodon.base.Execution;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Rows that a query can read as a table.
public interface Source {
    Schema schema();

    long estimatedRows();

    /// Batches that begin with these columns, in this order. Any thread may call it.
    ///
    /// @param columns top-level ones, and perhaps none
    /// @param hint a filter in Lance's dialect, which DuckDB applies again. Rows that fail it may be left out
    BatchStream scan(List<String> columns, @Nullable String hint, Execution execution);

    /// How a scan would find its rows, for `EXPLAIN`.
    default String explain(@Nullable String hint, Execution execution) {
        return "Scan";
    }
}
