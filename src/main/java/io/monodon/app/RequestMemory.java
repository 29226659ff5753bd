package io.monodon.app;

import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/// Shares half of the Java heap among the requests under way and their JSON bodies.
@Singleton
final class RequestMemory {
    /// A request's buffers, stack and pieces of reply.
    private static final long REQUEST_BYTES = 128 << 10;

    /// What a byte of JSON can take once parsed, as in `[{},{},{}]`.
    private static final long EXPANSION = 32;

    private final long limit = Runtime.getRuntime().maxMemory() / 2;
    private final AtomicLong reserved = new AtomicLong();

    /// Empty when there is no room for another request.
    Optional<Share> admit() {
        var share = new Share();
        return share.grow(REQUEST_BYTES) ? Optional.of(share) : Optional.empty();
    }

    long reserved() {
        return reserved.get();
    }

    /// What one request has reserved.
    final class Share {
        private long bytes;
        private boolean released;

        /// No request takes over three quarters, so that one body of any size fits, and small requests beside it.
        private synchronized boolean grow(long wanted) {
            long more = released ? 0 : Math.min(wanted, limit / 4 * 3 - bytes);
            if (reserved.getAndUpdate(now -> now + more > limit ? now : now + more) + more > limit) {
                // At once, or all that are reading could be refused for each other.
                release();
                return false;
            }
            bytes += more;
            return true;
        }

        synchronized void release() {
            reserved.addAndGet(-bytes);
            bytes = 0;
            released = true;
        }

        /// Reserves as the bytes arrive, so a length that is only announced holds nothing.
        boolean growForBody(int bytes) {
            return grow(bytes * EXPANSION);
        }
    }
}
