package io.monodon.catalog.events;

import java.io.IOException;
import java.time.Duration;

/// Where a sink's events go. Several threads may send at once.
sealed interface Destination extends AutoCloseable permits Webhook, KafkaTopic {
    /// How long a send may take.
    Duration TIMEOUT = Duration.ofSeconds(10);

    /// Returns once the other side has acknowledged the event.
    void send(Event event) throws IOException, InterruptedException;

    @Override
    void close();
}
