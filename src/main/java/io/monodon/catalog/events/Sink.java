package io.monodon.catalog.events;

import io.monodon.model.Name;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A sink as administrators see it.
///
/// @param secret signs a webhook's requests, and is shown only when the sink is made
/// @param position it has had every event up to this one
/// @param missed how many events expired before it reached them
/// @param failures how many tries in a row have failed
public record Sink(
        String name,
        @Nullable String url,
        @Nullable String topic,
        @Nullable String secret,
        Name entry,
        List<String> types,
        State state,
        String position,
        Instant created,
        @Nullable Instant delivered,
        long missed,
        int failures,
        @Nullable String error) {
    public enum State {
        ACTIVE,
        FAILING,
        PAUSED
    }

    static Sink of(SinkRecord row, @Nullable String secret) {
        return new Sink(
                row.name,
                row.url,
                row.topic,
                secret,
                Name.fromString(row.entry),
                row.types.stream().map(type -> EventType.PREFIX + type).toList(),
                row.paused ? State.PAUSED : row.failures > 0 ? State.FAILING : State.ACTIVE,
                Long.toString(row.position),
                row.created,
                row.delivered,
                row.missed,
                row.failures,
                row.error);
    }
}
