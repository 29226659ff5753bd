package io.monodon.derived;

import java.util.List;
import java.util.Set;

/// What a client needs to refresh a view by itself.
///
/// @param icebergFolders those in which an Iceberg source's files may lie; empty for a Lance source
/// @param settled from the last [Report]
/// @param first whether no refresh has ended yet
public record RefreshOrder(
        String query, List<String> source, List<String> icebergFolders, Set<Long> settled, boolean first) {}
