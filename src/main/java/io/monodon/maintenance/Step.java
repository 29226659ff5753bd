package io.monodon.maintenance;

import io.monodon.model.Kind;
import java.util.Locale;

/// The parts of maintenance, in the order in which they run.
public enum Step {
    /// Merges small files, and drops deleted rows.
    COMPACT,
    /// Lance: brings new and changed rows into the indexes.
    UPDATE_INDEXES,
    /// Lance: builds every index anew. It runs only on demand, since an index is retrained as it grows.
    RETRAIN_INDEXES,
    /// Iceberg: merges small manifests.
    REWRITE_MANIFESTS,
    /// Removes old Lance versions or Iceberg snapshots, with the files that only they need.
    EXPIRE_VERSIONS,
    /// Deletes old files that no version names.
    REMOVE_ORPHANS;

    boolean deletes() {
        return this == EXPIRE_VERSIONS || this == REMOVE_ORPHANS;
    }

    boolean suits(Kind kind) {
        return switch (this) {
            case UPDATE_INDEXES, RETRAIN_INDEXES -> kind == Kind.LANCE_TABLE;
            case REWRITE_MANIFESTS -> kind == Kind.ICEBERG_TABLE;
            default -> true;
        };
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
