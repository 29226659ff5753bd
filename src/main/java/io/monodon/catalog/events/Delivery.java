package io.monodon.catalog.events;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Sends one page of events. Those of one entry go in turn, each once the one before is acknowledged, and several
/// entries go side by side.
final class Delivery {
    static final int AT_ONCE = 8;

    private final EventPage page;
    private final Set<Long> sent = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private volatile boolean delivered;

    /// @param earlier the positions that an earlier try has sent
    Delivery(EventPage page, List<Long> earlier) {
        this.page = page;
        sent.addAll(earlier);
    }

    /// After a failure no other entry is begun, so that a dead destination costs one timeout.
    void run(Destination destination, BooleanSupplier allowed) {
        var entries = new ConcurrentLinkedQueue<>(page.items().stream()
                .filter(event -> !sent.contains(event.position()))
                .collect(Collectors.groupingBy(Event::entry, LinkedHashMap::new, Collectors.toList()))
                .values());
        try (ExecutorService senders = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int left = Math.min(AT_ONCE, entries.size()); left > 0; left--) {
                senders.execute(() -> {
                    for (List<Event> events; failure.get() == null && (events = entries.poll()) != null; ) {
                        send(events, destination, allowed);
                    }
                });
            }
        }
    }

    private void send(List<Event> events, Destination destination, BooleanSupplier allowed) {
        try {
            for (Event event : events) {
                if (!allowed.getAsBoolean()) {
                    return;
                }
                destination.send(event);
                sent.add(event.position());
                delivered = true;
            }
        } catch (IOException | InterruptedException | RuntimeException e) {
            failure.compareAndSet(null, e);
        }
    }

    /// The position up to which all is sent, for a page that began after `start`.
    long reached(long start) {
        long reached = start;
        for (Event event : page.items()) {
            if (!sent.contains(event.position())) {
                return reached;
            }
            reached = event.position();
        }
        return page.next();
    }

    List<Long> sentAfter(long position) {
        return sent.stream().filter(each -> each > position).toList();
    }

    boolean deliveredAny() {
        return delivered;
    }

    Optional<Exception> failure() {
        return Optional.ofNullable(failure.get());
    }
}
