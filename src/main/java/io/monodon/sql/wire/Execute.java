package io.monodon.sql.wire;

import java.util.List;

/// A query for a worker to run.
///
/// @param run tells this query's scans and calls from those of an earlier one
/// @param parameters the text of `$1` and those after it
/// @param tables what `monodon_scan` reads, by position
/// @param functions the result of each function that the server computes, by position
/// @param batchRows the most rows in a batch of the result
/// @param threads the most that work on it
public record Execute(
        long run,
        String sql,
        List<String> parameters,
        List<Table> tables,
        List<ColumnType> functions,
        int batchRows,
        long mostRows,
        int threads) {
    public static final String SCAN_FUNCTION = "monodon_scan";
    public static final String NEAREST_FUNCTION = "monodon_nearest";

    /// @param rows an estimate, for the order of joins
    public record Table(List<ColumnType> columns, long rows) {}
}
