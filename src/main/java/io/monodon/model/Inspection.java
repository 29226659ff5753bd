package io.monodon.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// What can be told about one branch of a table without reading its rows.
public interface Inspection {
    TableOverview overview();

    /// Up to `limit` versions, the newest first, from the one before `after`.
    List<TableOverview.Version> history(@Nullable Long after, int limit);

    /// The newest version's fragments, leaving out the first `skip`.
    List<TableOverview.Fragment> fragments(long skip, int limit);
}
