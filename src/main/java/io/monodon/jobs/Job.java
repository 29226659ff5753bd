package io.monodon.jobs;

import io.monodon.base.ErrorCode;
import io.monodon.model.Caller;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// A job, as it was when it was read.
///
/// @param number rises in the order in which jobs were made
/// @param spec what to do, as JSON that the handler of its kind reads
/// @param attempt how many times it has been claimed; a write by an earlier claim does not apply
/// @param failure why it failed, or why its last attempt did
public record Job(
        UUID id,
        long number,
        UUID entryId,
        String kind,
        String spec,
        Caller caller,
        State state,
        int attempt,
        double progress,
        @Nullable Failure failure,
        Instant created) {
    public enum State {
        QUEUED,
        RUNNING,
        DONE,
        FAILED,
        CANCELLED
    }

    public record Failure(ErrorCode code, String message) {
        /// Whether the same job may well succeed later.
        public boolean isTransient() {
            return switch (code) {
                case CONFLICT, COMMIT_UNKNOWN, OVERLOADED, UNAVAILABLE -> true;
                default -> false;
            };
        }
    }

    /// What a job works on. Jobs with one key run one at a time.
    public record Key(UUID entryId, String kind, String subject) {}

    public boolean isActive() {
        return state == State.QUEUED || state == State.RUNNING;
    }
}
