package io.monodon.catalog.events;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.db.Tree;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Name;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// Reads events for a caller, and waits for some if there are none yet.
@Singleton
public final class Events {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(60);
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    /// One commit wakes every waiting reader, and they must leave the database's connections to the next one.
    private final Semaphore reads = new Semaphore(3, true);

    private final Gatekeeper gatekeeper;
    private final Tree tree;
    private final EventLog log;
    private final EventWatch watch;
    private final DirectWriters directWriters;

    Events(Gatekeeper gatekeeper, Tree tree, EventLog log, EventWatch watch, DirectWriters directWriters) {
        // No event says anything of rows.
        this.gatekeeper = gatekeeper.underRules();
        this.tree = tree;
        this.log = log;
        this.watch = watch;
        this.directWriters = directWriters;
    }

    /// @param after a position, `now`, or null for the oldest event that is kept
    public record Request(
            Name entry, List<String> types, @Nullable String after, int limit, Duration longestWait) {}

    /// @param wanted false once the caller has left
    public EventPage read(Caller caller, Request request, BooleanSupplier wanted) throws InterruptedException {
        if (request.longestWait().isNegative() || request.longestWait().compareTo(LONGEST_WAIT) > 0) {
            throw ErrorCode.INVALID_INPUT.error(
                    "'wait' must be from 0 to %d seconds".formatted(LONGEST_WAIT.toSeconds()));
        }
        EventFilter filter = admit(caller, request.entry(), request.types());
        if (filter.entryId() != null && request.longestWait().isZero()) {
            awaitBriefly(directWriters.look(filter.entryId()));
        }
        Long after = position(request.after(), log.advance());
        return follow(caller, filter, after, request.limit(), request.longestWait(), wanted);
    }

    /// One who could describe a table until it was dropped may still follow its name, and so learns of the drop.
    EventFilter admit(Caller caller, Name entry, List<String> types) {
        Permit permit =
                gatekeeper.admitIfAllowed(caller, Action.DESCRIBE, entry).isPresent()
                        ? gatekeeper.admit(caller, Action.DESCRIBE, entry)
                        : tree.parkedAs(entry).stream()
                                .flatMap(id -> gatekeeper.admitParkedIfAllowed(caller, Action.DESCRIBE, id).stream())
                                .findFirst()
                                .orElseGet(() -> gatekeeper.admit(caller, Action.DESCRIBE, entry));
        UUID id = entry.isRoot() ? null : permit.find().map(Entry::id).orElse(null);
        return new EventFilter(entry, id, EventType.select(types));
    }

    static @Nullable Long position(@Nullable String after, long last) {
        if (after == null) {
            return null;
        }
        if (!after.matches("now|\\d{1,18}")) {
            throw ErrorCode.INVALID_INPUT.error(
                    "'after' must be an event's id, a page's 'next' or 'now', not '%.80s'".formatted(after));
        }
        return after.equals("now") ? last : Long.parseLong(after);
    }

    /// The page is empty only once the wait is over and the log's end is reached, or a long search has found nothing.
    EventPage follow(
            Caller caller, EventFilter filter, @Nullable Long after, int limit, Duration wait, BooleanSupplier wanted)
            throws InterruptedException {
        long deadline = System.nanoTime() + wait.toNanos();
        long nextLook = System.nanoTime();
        EventPage page = search(caller, filter, after, limit);
        while (page.items().isEmpty() && wanted.getAsBoolean()) {
            long now = System.nanoTime();
            if (now - deadline >= (page.more() ? 5 * SECOND : 0)) {
                break;
            }
            if (filter.entryId() != null && now - nextLook >= 0) {
                var _ = directWriters.look(filter.entryId());
                nextLook = now + SECOND;
            }
            if (page.more() || watch.awaitPast(page.next(), Math.min(deadline - now, SECOND))) {
                page = search(caller, filter, page.next(), limit);
            }
            if (watch.isDismissing()) {
                break;
            }
        }
        return page;
    }

    private EventPage search(Caller caller, EventFilter filter, @Nullable Long after, int limit)
            throws InterruptedException {
        reads.acquire();
        try {
            return log.read(caller, filter, after, limit);
        } finally {
            reads.release();
        }
    }

    private static void awaitBriefly(Future<?> look) throws InterruptedException {
        try {
            var _ = look.get(SECOND, TimeUnit.NANOSECONDS);
        } catch (ExecutionException | TimeoutException _) {
            // The events that are recorded can be read while storage is away.
        }
    }
}
