package io.monodon.jobs;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.model.Caller;
import java.time.Instant;
import java.util.UUID;
import org.apache.arrow.memory.OutOfMemoryException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/// A job, as it was when it was read.
///
/// @param number rises in the order in which jobs were made
/// @param spec what to do, as JSON that the handler of its kind reads. Its field `secret` is never shown, and is
///     forgotten when the job ends
/// @param attempt how many times it has been claimed; a write by an earlier claim does not apply
/// @param due when it may next be claimed, or when it ended
/// @param result what it had to say, as JSON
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
        String shownSpec,
        @Nullable String result,
        Instant created,
        Instant due) {
    public enum State {
        QUEUED,
        RUNNING,
        DONE,
        FAILED,
        CANCELLED
    }

    public record Failure(ErrorCode code, String message) {
        private static final Logger LOG = Logger.getLogger(Job.class);

        /// Logs what went wrong in a job, and returns what its caller may know.
        public static Failure of(Job job, Throwable cause) {
            if (cause instanceof MonodonException known) {
                return new Failure(known.code(), known.getMessage());
            }
            if (cause instanceof OutOfMemoryException || cause instanceof OutOfMemoryError) {
                return new Failure(ErrorCode.OVERLOADED, "The server's memory cannot hold this job now");
            }
            LOG.errorf(cause, "Job %s (%s) failed", job.id(), job.kind());
            return new Failure(ErrorCode.INTERNAL, "The job failed; the server's log has the cause");
        }

        /// Whether the same job may well succeed later.
        @JsonIgnore
        public boolean isTransient() {
            return switch (code) {
                case CONFLICT, COMMIT_UNKNOWN, OVERLOADED, UNAVAILABLE -> true;
                default -> false;
            };
        }
    }

    /// What a job works on. Jobs with one key run one at a time.
    public record Key(UUID entryId, String kind, String subject) {}

    /// The job without its result, and with a reason in place of its failure's message.
    public Job without(String reason) {
        Failure hidden = failure == null ? null : new Failure(failure.code, reason);
        return new Job(
                id, number, entryId, kind, spec, caller, state, attempt, progress, hidden, shownSpec, null, created,
                due);
    }

    public boolean isActive() {
        return state == State.QUEUED || state == State.RUNNING;
    }

    /// Whether the server asked for it itself.
    public boolean isAutomatic() {
        return caller.equals(Caller.SYSTEM);
    }
}
