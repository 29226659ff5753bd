package io.monodon.sql.statement;

import io.monodon.arrow.BatchStream;
import org.jspecify.annotations.Nullable;

/// What a statement gives.
///
/// @param changedRows null unless it is a write
public record SqlResult(BatchStream rows, @Nullable Long changedRows) {}
