package io.monodon.model;

import io.monodon.base.ErrorCode;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What each caller that is, or is in, a subject may ask of one server. What is null has no limit.
public record Limits(
        @Nullable Long requestsPerSecond,
        @Nullable Long concurrentRequests,
        @Nullable Long embeddedTokensPerMinute) {
    public static final Limits NONE = new Limits(null, null, null);

    public Limits {
        if (Stream.of(requestsPerSecond, concurrentRequests, embeddedTokensPerMinute)
                .anyMatch(limit -> limit != null && limit < 1)) {
            throw ErrorCode.INVALID_INPUT.error("A limit is at least 1; leave it out for none");
        }
    }

    /// Each limit of these, or else the other's.
    public Limits orElse(Limits other) {
        return merge(other, (own, _) -> own);
    }

    public Limits lowest(Limits other) {
        return merge(other, Math::min);
    }

    private Limits merge(Limits other, BinaryOperator<Long> choice) {
        return new Limits(
                merge(requestsPerSecond, other.requestsPerSecond, choice),
                merge(concurrentRequests, other.concurrentRequests, choice),
                merge(embeddedTokensPerMinute, other.embeddedTokensPerMinute, choice));
    }

    private static @Nullable Long merge(@Nullable Long own, @Nullable Long other, BinaryOperator<Long> choice) {
        return own == null ? other : other == null ? own : choice.apply(own, other);
    }
}
