package io.monodon.catalog.events;

import static java.util.Objects.requireNonNull;

import io.monodon.model.Name;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// A webhook or a Kafka topic, and how far its delivery has come. [SinkLeases] changes the latter.
@Entity
@Table(name = "event_sink")
class SinkRecord extends PanacheEntityBase {
    @Id
    UUID id;

    String name;

    @Nullable
    String url;

    @Nullable
    String secret;

    @Nullable
    String topic;

    String entry;

    @Nullable
    UUID entryId;

    List<String> types;

    @Column(insertable = false)
    Instant created;

    boolean paused;

    long position;

    /// The events after [#position] that it has had.
    List<Long> sent = List.of();

    @Nullable
    Instant delivered;

    long missed;

    int failures;

    @Nullable
    String error;

    /// When it is next tried.
    @Column(insertable = false)
    Instant due;

    EventFilter filter() {
        return new EventFilter(Name.fromString(entry), entryId, types);
    }

    /// The operator's settings are checked each time, since they may have changed.
    Destination open(EventSettings settings) {
        return url == null
                ? new KafkaTopic(settings.kafka(), requireNonNull(topic))
                : new Webhook(settings.webhooks().check(url), requireNonNull(secret));
    }
}
