package io.monodon.sql.wire;

/// An error of DuckDB's, or one that the server gives a worker.
///
/// @param type as DuckDB names it, such as `Binder`
/// @param position the byte of the query that it concerns, or -1
public record Failure(String type, String message, int position) {}
