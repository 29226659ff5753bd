package io.monodon.tables.lance;

import io.monodon.access.Gatekeeper;
import io.monodon.catalog.events.DirectWriters;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;

/// Looks for direct writers' versions, once at a time for each table however many readers follow it.
@Singleton
final class StorageLooks implements DirectWriters {
    private final Map<UUID, CompletableFuture<?>> running = new ConcurrentHashMap<>();
    private final Gatekeeper gatekeeper;
    private final LanceTables tables;

    StorageLooks(Gatekeeper gatekeeper, LanceTables tables) {
        this.gatekeeper = gatekeeper;
        this.tables = tables;
    }

    @Override
    public Future<?> look(UUID entry) {
        return running.computeIfAbsent(
                entry, _ -> CompletableFuture.runAsync(() -> adopt(entry), Thread::startVirtualThread));
    }

    private void adopt(UUID entry) {
        try {
            gatekeeper
                    .admit(Caller.SYSTEM, Action.DESCRIBE, entry)
                    .filter(permit -> permit.find(Kind.LANCE_TABLE).isPresent())
                    .ifPresent(permit ->
                            tables.open(permit, null).dataset().commits().latest());
        } finally {
            running.remove(entry);
        }
    }
}
