package io.monodon.tables.iceberg;

import java.util.Optional;
import org.apache.iceberg.Snapshot;

/// Reads snapshots' summaries, which hold whatever their writers put there.
final class Summaries {
    private Summaries() {}

    static Optional<Long> number(Snapshot snapshot, String key) {
        return Optional.ofNullable(snapshot.summary())
                .map(summary -> summary.get(key))
                .filter(text -> text.matches("\\d{1,18}"))
                .map(Long::valueOf);
    }
}
