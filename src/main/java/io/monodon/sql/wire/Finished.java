package io.monodon.sql.wire;

import java.util.Map;

/// The end of a result.
///
/// @param filters what DuckDB pushed down to each table that has any, by position
public record Finished(Map<Integer, String> filters) {}
