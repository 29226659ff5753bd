package io.monodon.app;

import io.monodon.http.Requests;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/// An upload that its route reads as it arrives. It ends only where the client ends it: Quarkus's own stream also takes
/// an empty frame or an early cancellation of HTTP/2 for the end, so that part of a file would be stored as the whole.
final class StreamedBody extends InputStream {
    /// More is asked for while less than this waits for the reader.
    private static final int BYTES_AHEAD = 128 << 10;
    /// What a piece costs at the least, since a client may send any number of empty ones.
    private static final int SMALLEST_WEIGHT = 1 << 10;

    private sealed interface Arrival {}

    private record Piece(Buffer bytes, int weight) implements Arrival {}

    private record End() implements Arrival {}

    private record Break(String cause) implements Arrival {}

    private final HttpServerRequest request;
    private final Context loop = Vertx.currentContext();
    private final long largest;
    private final Duration longestStall;
    private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
    private final AtomicInteger ahead = new AtomicInteger(BYTES_AHEAD);

    /// The event loop's alone.
    private boolean over;

    // The reader's alone.
    private Arrival last;
    private Buffer current = Buffer.buffer(0);
    private int position;

    private StreamedBody(HttpServerRequest request, Buffer start, long largest, Duration longestStall) {
        this.request = request;
        this.largest = largest;
        this.longestStall = longestStall;
        // Quarkus pauses the request once more on its way, so only the route's first read asks for the rest.
        last = new Piece(start, BYTES_AHEAD);
        arrivals.add(last);
    }

    /// Lets the request go on to a route that will read `start` and then the rest of the body.
    ///
    /// @param longestStall a reader that waits this long ends the connection, or over HTTP/2 the stream
    static void begin(RoutingContext context, Buffer start, long largest, Duration longestStall) {
        HttpServerRequest request = context.request();
        if (!request.isEnded()) {
            var body = new StreamedBody(request, start, largest, longestStall);
            request.pause()
                    .handler(body::add)
                    .exceptionHandler(_ -> body.stop(new Break("the client broke off")))
                    .endHandler(_ -> body.stop(new End()));
            var _ = context.addEndHandler(_ -> body.loop.runOnContext(_ -> body.discardRest()));
            context.put(StreamedBody.class.getName(), body);
        }
        context.next();
    }

    static Optional<StreamedBody> of(RoutingContext context) {
        return Optional.ofNullable(context.get(StreamedBody.class.getName()));
    }

    @Override
    public int read() throws IOException {
        return fill() ? current.getUnsignedByte(position++) : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (length > 0 && !fill()) {
            return -1;
        }
        int count = Math.min(length, current.length() - position);
        current.getBytes(position, position + count, bytes, offset);
        position += count;
        return count;
    }

    private boolean fill() throws IOException {
        while (position == current.length()) {
            if (last instanceof Piece) {
                last = awaitArrival();
            }
            switch (last) {
                case Piece(Buffer bytes, int weight) -> {
                    current = bytes;
                    position = 0;
                    int before = ahead.getAndAdd(-weight);
                    if (before >= BYTES_AHEAD && before - weight < BYTES_AHEAD) {
                        loop.runOnContext(_ -> askForPiece());
                    }
                }
                case End _ -> {
                    return false;
                }
                case Break(String cause) -> throw new IOException(cause);
            }
        }
        return true;
    }

    private Arrival awaitArrival() throws InterruptedIOException {
        try {
            Arrival arrival = arrivals.poll(longestStall.toMillis(), TimeUnit.MILLISECONDS);
            if (arrival != null) {
                return arrival;
            }
            Requests.breakOff(request);
            return new Break("the upload stalled");
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the request was stopped");
        }
    }

    private void askForPiece() {
        if (!over) {
            request.fetch(1);
        }
    }

    private void add(Buffer piece) {
        if (request.bytesRead() > largest) {
            stop(new Break("the upload is over the limit of " + largest + " bytes"));
        } else if (!over) {
            int weight = Math.max(piece.length(), SMALLEST_WEIGHT);
            boolean room = ahead.addAndGet(weight) < BYTES_AHEAD;
            arrivals.add(new Piece(piece, weight));
            if (room) {
                askForPiece();
            }
        }
    }

    private void stop(Arrival ending) {
        if (!over) {
            over = true;
            arrivals.add(ending);
        }
    }

    /// Most clients read no reply until they have sent everything.
    private void discardRest() {
        stop(new Break("the client broke off"));
        request.resume();
    }
}
