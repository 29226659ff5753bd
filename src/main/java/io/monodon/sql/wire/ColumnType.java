package io.monodon.sql.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A column as Arrow's C data interface describes it.
///
/// @param path names it in a filter; null if the server might compare its values otherwise than DuckDB
public record ColumnType(
        String name, String format, boolean json, @Nullable String path, List<ColumnType> children) {}
