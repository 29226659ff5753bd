package io.monodon.app;

import io.monodon.http.Requests;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.impl.RoutingContextInternal;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/// Gathers a body on the event loop, and then lets its request go on. The request's own thread would have to ask the
/// event loop for it, and wait.
final class WholeBody {
    private final RoutingContext context;
    private final long largest;
    private final IntPredicate reserve;
    private final Consumer<Buffer> tooLarge;
    private final long timer;
    private Buffer bytes = Buffer.buffer();
    private boolean advanced;
    private boolean over;

    private WholeBody(
            RoutingContext context,
            long largest,
            Duration longestStall,
            IntPredicate reserve,
            Consumer<Buffer> tooLarge) {
        this.context = context;
        this.largest = largest;
        this.reserve = reserve;
        this.tooLarge = tooLarge;
        timer = context.vertx().setPeriodic(longestStall.toMillis(), _ -> checkProgress());
    }

    /// @param longestStall a body of which nothing arrives for this long loses its connection, or its HTTP/2 stream
    /// @param reserve is told of bytes as they arrive, and says whether there is memory for them
    /// @param tooLarge takes the request over, with what has arrived, if the body has over `largest` bytes
    static void read(
            RoutingContext context,
            long largest,
            Duration longestStall,
            IntPredicate reserve,
            Consumer<Buffer> tooLarge) {
        HttpServerRequest request = context.request();
        long length = announcedLength(request);
        if (length > largest) {
            tooLarge.accept(Buffer.buffer());
        } else if (length == 0 || request.isEnded()) {
            context.next();
        } else {
            var body = new WholeBody(context, largest, longestStall, reserve, tooLarge);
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
        if ((long) bytes.length() + piece.length() > largest) {
            tooLarge.accept(stop().appendBuffer(piece));
        } else if (reserve.test(piece.length())) {
            bytes.appendBuffer(piece);
        } else {
            stop();
            Refusal.OVERLOADED.send(context);
        }
    }

    private void finish() {
        if (!over) {
            ((RoutingContextInternal) context).setBody(stop());
            context.next();
        }
    }

    private void checkProgress() {
        if (!advanced) {
            stop();
            Requests.breakOff(context.request());
        }
        advanced = false;
    }

    /// Gives up what has arrived, since the rest of a refused body may take long and its memory is no longer reserved.
    private Buffer stop() {
        over = true;
        context.vertx().cancelTimer(timer);
        Buffer gathered = bytes;
        bytes = Buffer.buffer(0);
        return gathered;
    }
}
