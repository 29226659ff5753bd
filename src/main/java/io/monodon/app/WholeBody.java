package io.monodon.app;

import io.netty.handler.codec.http2.Http2Error;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.impl.RoutingContextInternal;
import jakarta.ws.rs.container.ContainerRequestContext;
import java.io.ByteArrayInputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.function.IntPredicate;

/// Gathers a body on the event loop, and then lets its request go on. The request's own thread would have to ask the
/// event loop for it, and wait. Only an upload that proves large is left to be streamed.
final class WholeBody {
    /// A body of which nothing arrives for this long loses its connection, or over HTTP/2 its stream.
    private static final Duration LONGEST_STALL = Duration.ofMinutes(1);

    private static final String START = "start of upload";

    private final RoutingContext context;
    private final long largest;
    private final IntPredicate reserve;
    private final boolean mayStream;
    private final long timer;
    private Buffer bytes = Buffer.buffer();
    private boolean advanced;
    private boolean over;

    private WholeBody(RoutingContext context, long largest, IntPredicate reserve, boolean mayStream) {
        this.context = context;
        this.largest = largest;
        this.reserve = reserve;
        this.mayStream = mayStream;
        timer = context.vertx().setPeriodic(LONGEST_STALL.toMillis(), _ -> checkProgress());
    }

    /// Refuses a body of over `largest` bytes.
    ///
    /// @param reserve is told of bytes as they arrive, and says whether there is memory for them
    static void read(RoutingContext context, long largest, IntPredicate reserve) {
        gather(context, largest, reserve, false);
    }

    /// Leaves a body of over `largest` bytes for its route to stream, after [#restoreStart].
    static void readIfSmall(RoutingContext context, long largest) {
        gather(context, largest, _ -> true, true);
    }

    /// Puts what was gathered of a body that turned out to be large back before the rest.
    static void restoreStart(RoutingContext context, ContainerRequestContext request) {
        byte[] start = context.remove(START);
        if (start != null) {
            request.setEntityStream(
                    new SequenceInputStream(new ByteArrayInputStream(start), request.getEntityStream()));
        }
    }

    private static void gather(RoutingContext context, long largest, IntPredicate reserve, boolean mayStream) {
        HttpServerRequest request = context.request();
        long length = announcedLength(request);
        if (length > largest && !mayStream) {
            Refusal.TOO_LARGE.send(context);
        } else if (length > largest || length == 0 || request.isEnded()) {
            context.next();
        } else {
            var body = new WholeBody(context, largest, reserve, mayStream);
            request.handler(body::add)
                    .exceptionHandler(_ -> body.stop())
                    .endHandler(_ -> body.finish())
                    .resume();
        }
    }

    /// Negative if it is not known.
    private static long announcedLength(HttpServerRequest request) {
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        if (length != null) {
            return Long.parseLong(length);
        }
        return request.version() == HttpVersion.HTTP_2 || request.headers().contains(HttpHeaders.TRANSFER_ENCODING)
                ? -1
                : 0;
    }

    private void add(Buffer piece) {
        advanced = true;
        if (over) {
            return;
        }
        boolean fits = (long) bytes.length() + piece.length() <= largest;
        if (fits && reserve.test(piece.length())) {
            bytes.appendBuffer(piece);
        } else if (mayStream) {
            stop();
            context.request().pause();
            context.put(START, bytes.appendBuffer(piece).getBytes());
            context.next();
        } else {
            stop();
            // The rest may take long to arrive, and these are no longer reserved.
            bytes = Buffer.buffer();
            (fits ? Refusal.OVERLOADED : Refusal.TOO_LARGE).send(context);
        }
    }

    private void finish() {
        if (!over) {
            stop();
            ((RoutingContextInternal) context).setBody(bytes);
            context.next();
        }
    }

    private void checkProgress() {
        if (!advanced) {
            stop();
            var _ = context.response().reset(Http2Error.CANCEL.code());
        }
        advanced = false;
    }

    private void stop() {
        over = true;
        context.vertx().cancelTimer(timer);
    }
}
