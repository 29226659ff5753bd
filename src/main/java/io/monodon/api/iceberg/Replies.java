package io.monodon.api.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.monodon.access.CurrentCaller;
import io.monodon.access.Gatekeeper;
import io.monodon.base.Digests;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.KeyedRequests;
import io.monodon.model.Caller;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.iceberg.rest.RESTUtil;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

/// Runs a route's work and turns its end, good or bad, into a response. A change that carries an `Idempotency-Key`
/// runs once, and whoever repeats it gets the first answer.
@Singleton
record Replies(KeyedRequests keyed, Gatekeeper gatekeeper) {
    private static final Logger LOG = Logger.getLogger(Replies.class);
    private static final Duration WAIT_FOR_FIRST = Duration.ofSeconds(10);
    private static final Duration POLL = Duration.ofMillis(50);

    interface Work {
        Reply run(Caller caller);
    }

    RestResponse<byte[]> read(Call call, Work work) {
        try {
            Reply reply = work.run(CurrentCaller.of(call.request()));
            String etag = reply.etag();
            String known = call.request().request().getHeader("If-None-Match");
            boolean unchanged = etag != null && known != null && known.contains(etag);
            return (unchanged ? new Reply(304, new byte[0], etag) : reply).toResponse();
        } catch (RuntimeException e) {
            return Errors.reply(e).toResponse();
        }
    }

    /// A change that has no body and answers with none.
    RestResponse<byte[]> change(Call call, Consumer<Caller> work) {
        return change(call, new byte[0], caller -> {
            work.accept(caller);
            return Reply.NO_CONTENT;
        });
    }

    RestResponse<byte[]> change(Call call, byte[] body, Work work) {
        return change(call, body, work, null);
    }

    /// With `reload`, a success is not stored but answered afresh, since a table's metadata can be large.
    RestResponse<byte[]> change(Call call, byte[] body, Work work, @Nullable Work reload) {
        Caller caller = CurrentCaller.of(call.request());
        String header = call.request().request().getHeader(RESTUtil.IDEMPOTENCY_KEY_HEADER);
        try {
            if (header == null) {
                return work.run(caller).toResponse();
            }
            var key = new KeyedRequests.Key(UUID.fromString(header), caller);
            return once(key, fingerprint(call.request(), body), work, reload).toResponse();
        } catch (RuntimeException e) {
            return Errors.reply(e).toResponse();
        }
    }

    private Reply once(KeyedRequests.Key key, byte[] fingerprint, Work work, @Nullable Work reload) {
        Instant deadline = Instant.now().plus(WAIT_FOR_FIRST);
        while (!keyed.claim(key, fingerprint)) {
            KeyedRequests.Earlier earlier = keyed.find(key).orElse(null);
            if (earlier != null && !Arrays.equals(earlier.fingerprint(), fingerprint)) {
                throw ErrorCode.INVALID_INPUT.error(
                        "Idempotency key " + key.id() + " was used for a different request");
            }
            if (earlier != null && earlier.status() != 0) {
                gatekeeper.verify(key.caller());
                return replay(earlier, key.caller(), reload);
            }
            if (Instant.now().isAfter(deadline)) {
                throw ErrorCode.COMMIT_UNKNOWN.error(
                        "The first request with this idempotency key is not known to have ended");
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        return runFirst(key, work, reload != null);
    }

    private Reply runFirst(KeyedRequests.Key key, Work work, boolean reloads) {
        Reply reply;
        try {
            reply = work.run(key.caller());
        } catch (RuntimeException e) {
            reply = Errors.reply(e);
        }
        try {
            // After a 500 the change may have applied, so the key stays claimed, with no answer.
            if (reply.status() == 503) {
                keyed.release(key);
            } else if (reply.status() < 500) {
                keyed.finish(key, reply.status(), reloads && reply.status() == 200 ? null : reply.body());
            }
        } catch (MonodonException e) {
            LOG.warnf("The answer for idempotency key %s was not recorded: %s", key.id(), e.getMessage());
        }
        return reply;
    }

    private static Reply replay(KeyedRequests.Earlier earlier, Caller caller, @Nullable Work reload) {
        if (earlier.body() != null) {
            return new Reply(earlier.status(), earlier.body(), null);
        }
        try {
            return requireNonNull(reload).run(caller);
        } catch (MonodonException e) {
            // The table may have been renamed since, and a 404 would make the client delete files that it holds.
            throw ErrorCode.COMMIT_UNKNOWN.error(
                    "The commit applied, but its result cannot be loaded: " + e.getMessage(), e);
        }
    }

    private static byte[] fingerprint(RoutingContext request, byte[] body) {
        MessageDigest digest = Digests.sha256();
        digest.update((request.request().method() + " " + request.request().uri() + "\n").getBytes(UTF_8));
        return digest.digest(body);
    }
}
