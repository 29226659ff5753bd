package io.monodon.sql.wire;

import java.util.Map;

/// The types that DuckDB finds for a query's parameters, by the names that it gives them.
public record ParameterTypes(Map<Integer, String> byNumber) {}
