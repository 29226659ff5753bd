package io.monodon.catalog.events;

import java.util.UUID;
import java.util.concurrent.Future;

/// Finds the commits that have bypassed the catalog, which have no event until someone looks at their table's storage.
public interface DirectWriters {
    /// Has the catalog adopt a Lance table's newest version, in the background. Other entries are left alone.
    Future<?> look(UUID entry);
}
