package io.monodon.catalog.events;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import io.monodon.base.Backoff;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.Database;
import io.monodon.db.Records;
import io.monodon.model.Caller;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jboss.logging.Logger;

/// Delivers to the sinks that this replica holds, each on a thread of its own. They read the log as any caller does, so
/// no commit waits for them.
@Singleton
public final class SinkRunner {
    private static final Logger LOG = Logger.getLogger(SinkRunner.class);
    private static final Backoff RETRIES = new Backoff(Integer.MAX_VALUE, Duration.ofSeconds(1), Duration.ofMinutes(1));
    private static final Duration WAIT = Duration.ofSeconds(2);
    private static final int PAGE = 200;
    private static final int LONGEST_ERROR = 500;

    private final Events events;
    private final EventSettings settings;
    private final SinkLeases leases;
    private final Map<UUID, Thread> threads = new HashMap<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofVirtual().name("sinks").factory());
    private volatile Held held = new Held(Set.of(), 0);

    private record Held(Set<UUID> sinks, long untilNanos) {}

    SinkRunner(Database database, Events events, EventSettings settings) {
        this.events = events;
        this.settings = settings;
        leases = new SinkLeases(database, UUID.randomUUID());
    }

    /// The leases have a timer of their own, since housekeeping can be busy for longer than they last.
    public void start() {
        var _ = timer.scheduleWithFixedDelay(this::tend, 1, 1, TimeUnit.SECONDS);
    }

    private synchronized void tend() {
        try {
            if (!timer.isShutdown()) {
                renewAndStart();
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.debugf("The leases on sinks cannot be renewed now: %s", e);
        }
    }

    private void renewAndStart() {
        // A thread that ends after this may have put its sink off, which the statement need not see.
        threads.values().removeIf(thread -> !thread.isAlive());
        long start = System.nanoTime();
        Map<UUID, Boolean> sinks = leases.renew();
        held = new Held(sinks.keySet(), start + SinkLeases.SAFE.toNanos());
        sinks.forEach((id, due) -> {
            if (due) {
                threads.computeIfAbsent(id, _ -> Thread.ofVirtual().name("sink").start(() -> serve(id)));
            }
        });
    }

    /// Lets another replica take over at once, unless a send is still under way.
    public synchronized void stop() throws InterruptedException {
        timer.shutdown();
        boolean holdsAny = !held.sinks().isEmpty();
        held = new Held(Set.of(), 0);
        long deadline = System.nanoTime() + WAIT.toNanos();
        for (Thread thread : threads.values()) {
            if (!thread.join(Duration.ofNanos(deadline - System.nanoTime()))) {
                return;
            }
        }
        try {
            if (holdsAny) {
                leases.release();
            }
        } catch (MonodonException _) {
            // The leases run out.
        }
    }

    private boolean holds(UUID sink) {
        Held now = held;
        return now.sinks().contains(sink) && System.nanoTime() - now.untilNanos() < 0;
    }

    private Optional<SinkRecord> load(UUID id) {
        return holds(id) ? Records.find(SinkRecord.class, id).filter(sink -> !sink.paused) : Optional.empty();
    }

    private void serve(UUID id) {
        try {
            Optional<SinkRecord> first = load(id);
            if (first.isPresent()) {
                deliverFrom(first.get());
            }
        } catch (MonodonException | InterruptedException e) {
            // The database is away. The next second starts anew.
            LOG.debugf("Delivery to a sink has stopped: %s", e);
        }
    }

    private void deliverFrom(SinkRecord first) throws InterruptedException {
        Destination destination;
        try {
            destination = first.open(settings);
        } catch (RuntimeException e) {
            fail(first, e);
            return;
        }
        try (destination) {
            Optional<SinkRecord> sink = Optional.of(first);
            while (sink.isPresent() && deliverPage(sink.get(), destination)) {
                sink = load(first.id);
            }
        } catch (MonodonException e) {
            // The log may lack the sink's position, which only an administrator can mend.
            if (e.code() != ErrorCode.INVALID_STATE) {
                throw e;
            }
            fail(first, e);
        }
    }

    /// Returns false after a failure.
    private boolean deliverPage(SinkRecord sink, Destination destination) throws InterruptedException {
        BooleanSupplier allowed = () -> holds(sink.id);
        EventPage page = events.follow(Caller.SYSTEM, sink.filter(), sink.position, PAGE, WAIT, allowed);
        // It may have been paused, moved or deleted during the wait.
        if (page.next() == sink.position
                || load(sink.id).filter(now -> now.position == sink.position).isEmpty()) {
            return true;
        }
        var delivery = new Delivery(page, sink.sent);
        delivery.run(destination, allowed);
        long reached = delivery.reached(sink.position);
        if (reached > sink.position || delivery.deliveredAny()) {
            leases.advance(sink, reached, delivery.sentAfter(reached), delivery.deliveredAny());
        }
        delivery.failure().ifPresent(failure -> fail(sink, failure));
        return delivery.failure().isEmpty();
    }

    private void fail(SinkRecord sink, Exception failure) {
        Throwable cause = failure instanceof IOException ? failure : Throwables.getRootCause(failure);
        String error = Ascii.truncate(Objects.toString(cause.getMessage(), cause.toString()), LONGEST_ERROR, "…");
        if (sink.failures == 0) {
            LOG.warnf("The sink %s has failed, and will be tried again: %s", sink.name, error);
        }
        leases.fail(sink.id, error, RETRIES.pause(sink.failures + 1));
    }
}
