package io.monodon.derive.column;

import io.monodon.model.RowFailure;
import java.util.List;
import java.util.Set;

/// What the server keeps of a backfill or a refresh, wherever that ran.
///
/// @param settled the fingerprints that spare the next one a look
/// @param failures the first rows that could not be computed
public record Report<R>(R result, Set<Long> settled, List<RowFailure> failures) {}
