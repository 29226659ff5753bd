package io.monodon.derive.view;

import java.util.List;
import java.util.Set;

/// What a client needs to refresh a view by itself.
///
/// @param revision see [ViewWork]
/// @param icebergFolders those in which an Iceberg source's files may lie; empty for a Lance source
/// @param settled from the last [Report]
/// @param first whether no refresh has ended yet
public record RefreshOrder(
        String query,
        long revision,
        List<String> source,
        List<String> icebergFolders,
        Set<Long> settled,
        boolean first) {}
