package io.monodon.usage;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.base.Workers;
import io.monodon.catalog.Quotas;
import io.monodon.catalog.StoredSizes;
import io.monodon.maintenance.Footprints;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/// Answers from the last counts, and has the stale ones made anew. Nothing is counted until someone asks.
@Singleton
public final class Usages {
    private static final Logger LOG = Logger.getLogger(Usages.class);

    /// How long an answer waits for the counts, which then go on without it.
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private static final int LARGEST_SHOWN = 10;

    private final Gatekeeper gatekeeper;
    private final StoredSizes sizes;
    private final Footprints footprints;
    private final Quotas quotas;
    private final Map<UUID, CompletableFuture<?>> counting = new ConcurrentHashMap<>();

    Usages(Gatekeeper gatekeeper, StoredSizes sizes, Footprints footprints, Quotas quotas) {
        this.gatekeeper = gatekeeper;
        this.sizes = sizes;
        this.footprints = footprints;
        this.quotas = quotas;
    }

    /// @param fresh whether to count every table anew, however long that takes
    public Usage of(Permit permit, boolean fresh, Cancellation cancellation) {
        permit.require(Action.MONITOR);
        Entry entry = permit.entry();
        if (fresh) {
            Workers.inBackground(
                    () -> true, () -> sizes.due(entry.id(), true, true).forEach(table -> count(table, cancellation)));
        } else {
            catchUp(entry.id())
                    .copy()
                    .completeOnTimeout(null, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
        return Usage.of(
                sizes.sum(entry.id(), true),
                quotas.above(permit),
                entry.kind() == Kind.NAMESPACE ? sizes.largest(entry.id(), LARGEST_SHOWN) : List.of());
    }

    private CompletableFuture<?> catchUp(UUID scope) {
        var done = new CompletableFuture<@Nullable Void>();
        CompletableFuture<?> running = counting.putIfAbsent(scope, done);
        if (running != null) {
            return running;
        }
        Thread.ofPlatform().name("usage").daemon().start(() -> {
            try {
                sizes.due(scope, true, false).forEach(this::tryToCount);
            } catch (MonodonException e) {
                LOG.warnf("Usage cannot be counted: %s", e.getMessage());
            } finally {
                counting.remove(scope);
                done.complete(null);
            }
        });
        return done;
    }

    private void tryToCount(StoredSizes.Due table) {
        try {
            count(table, Cancellation.withoutDeadline());
        } catch (MonodonException e) {
            LOG.warnf("The files of table %s cannot be counted: %s", table.id(), e.getMessage());
        }
    }

    private void count(StoredSizes.Due table, Cancellation cancellation) {
        cancellation.check();
        sizes.count(table, () -> {
            try {
                return gatekeeper
                        .admit(Caller.SYSTEM, Action.READ, table.id())
                        .map(permit -> footprints.of(permit, cancellation))
                        .orElseGet(() -> sizes.listed(table));
            } catch (RuntimeException e) {
                if (MonodonException.unwrap(e) instanceof MonodonException known
                        && Set.of(ErrorCode.UNAVAILABLE, ErrorCode.CANCELLED).contains(known.code())) {
                    throw known;
                }
                // A table that cannot be read takes its room all the same.
                LOG.warnf("What keeps the files of table %s is not known: %s", table.id(), e);
                return sizes.listed(table);
            }
        });
    }
}
