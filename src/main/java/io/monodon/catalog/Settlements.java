package io.monodon.catalog;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/// Settles lone versions after their writers have been answered. Settling one settles those before it, so of a burst of
/// commits to a table most need no statement.
interface Settlements {
    void add(UUID entryId, long version, Runnable settle);

    /// Settles a table's first version at once, and then its newest one after each pause.
    final class Paced implements Settlements {
        private static final Duration PAUSE = Duration.ofMillis(50);
        private static final Due NOTHING = new Due(0, () -> {});

        /// Has each table that is being settled, or in the pause after that.
        private final ConcurrentHashMap<UUID, Due> due = new ConcurrentHashMap<>();

        private record Due(long version, Runnable settle) {}

        @Override
        public void add(UUID entryId, long version, Runnable settle) {
            var added = new Due(version, settle);
            due.compute(entryId, (_, known) -> {
                if (known == null) {
                    Thread.startVirtualThread(() -> drain(entryId));
                }
                return known != null && known.version() > version ? known : added;
            });
        }

        private void drain(UUID entryId) {
            try {
                do {
                    requireNonNull(due.put(entryId, NOTHING)).settle().run();
                    LockSupport.parkNanos(PAUSE.toNanos());
                } while (!due.remove(entryId, NOTHING));
            } catch (RuntimeException | Error e) {
                // What stays pending is found as a leftover.
                due.remove(entryId);
                throw e;
            }
        }
    }
}
