package io.monodon.requests;

import io.monodon.model.Caller;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/// Shares half of the Java heap among the requests under way and their JSON bodies.
@Singleton
public final class RequestMemory {
    /// A request's buffers, stack and pieces of reply.
    private static final long REQUEST_BYTES = 128 << 10;

    /// What a byte of JSON can take once parsed, as in `[{},{},{}]`.
    private static final long EXPANSION = 32;

    private final long limit = Runtime.getRuntime().maxMemory() / 2;
    private final Map<Caller, Long> byCaller = new HashMap<>();
    private long reserved;

    /// Empty when there is no room for another request.
    Optional<Share> admit(Caller caller) {
        var share = new Share(caller);
        return share.grow(REQUEST_BYTES) ? Optional.of(share) : Optional.empty();
    }

    public synchronized long reserved() {
        return reserved;
    }

    /// One caller leaves an eighth for the others.  A negative count gives bytes back.
    private synchronized boolean reserve(Caller caller, long bytes) {
        long held = byCaller.getOrDefault(caller, 0L) + bytes;
        if (reserved + bytes > limit || held > limit / 8 * 7) {
            return false;
        }
        reserved += bytes;
        byCaller.compute(caller, (_, _) -> held == 0 ? null : held);
        return true;
    }

    /// What one request has reserved.
    final class Share {
        private final Caller caller;
        private long bytes;
        private boolean released;

        private Share(Caller caller) {
            this.caller = caller;
        }

        /// No request takes over three quarters, so that one body of any size fits, and small requests beside it.
        private synchronized boolean grow(long wanted) {
            long more = released ? 0 : Math.min(wanted, limit / 4 * 3 - bytes);
            if (!reserve(caller, more)) {
                // At once, or all that are reading could be refused for each other.
                release();
                return false;
            }
            bytes += more;
            return true;
        }

        synchronized void release() {
            var _ = reserve(caller, -bytes);
            bytes = 0;
            released = true;
        }

        /// Reserves as the bytes arrive, so a length that is only announced holds nothing.
        boolean growForBody(int bytes) {
            return grow(bytes * EXPANSION);
        }
    }
}
