package io.monodon.app;

import io.netty.handler.codec.http2.Http2Error;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.impl.RoutingContextInternal;
import java.time.Duration;
import java.util.function.IntPredicate;

/// Gathers a body that is not streamed on the event loop, and then lets its request go on. The request's own thread
/// would have to ask the event loop for it, and wait.
final class WholeBody {
    /// A body of which nothing arrives for this long loses its connection, or over HTTP/2 its stream.
    private static final Duration LONGEST_STALL = Duration.ofMinutes(1);

    private final RoutingContext context;
    private final long largest;
    private final IntPredicate reserve;
    private Buffer bytes = Buffer.buffer();
    private final long timer;
    private boolean advanced;
    private boolean over;

    private WholeBody(RoutingContext context, long largest, IntPredicate reserve) {
        this.context = context;
        this.largest = largest;
        this.reserve = reserve;
        timer = context.vertx().setPeriodic(LONGEST_STALL.toMillis(), _ -> checkProgress());
    }

    /// @param reserve is told of bytes as they arrive, and says whether there is memory for them
    static void read(RoutingContext context, long largest, IntPredicate reserve) {
        HttpServerRequest request = context.request();
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        boolean none = length == null
                ? request.version() != HttpVersion.HTTP_2 && !request.headers().contains(HttpHeaders.TRANSFER_ENCODING)
                : length.equals("0");
        if (length != null && !isAnnouncedWithin(request, largest)) {
            Refusal.TOO_LARGE.send(context);
        } else if (none || request.isEnded()) {
            context.next();
        } else {
            var body = new WholeBody(context, largest, reserve);
            request.handler(body::add)
                    .exceptionHandler(_ -> body.stop())
                    .endHandler(_ -> body.finish())
                    .resume();
        }
    }

    static boolean isAnnouncedWithin(HttpServerRequest request, long largest) {
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        return length != null && Long.parseLong(length) <= largest;
    }

    private void add(Buffer piece) {
        advanced = true;
        if (over) {
            return;
        }
        boolean fits = (long) bytes.length() + piece.length() <= largest;
        if (fits && reserve.test(piece.length())) {
            bytes.appendBuffer(piece);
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
