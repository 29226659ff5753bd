package io.monodon.api.http;

import io.monodon.base.ErrorCode;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/// A reply's body. A small one goes out in one write with its length, and until then a failure can still become an
/// error reply. A large one goes out a piece at a time, each waiting for the one before, so a slow reader slows it.
public final class ReplyStream extends OutputStream {
    private static final int PIECE_BYTES = 256 << 10;
    private static final int FIRST_BYTES = 8 << 10;
    /// A reader that takes nothing for this long loses its query, which holds memory and files.
    private static final Duration LONGEST_STALL = Duration.ofMinutes(5);

    private final HttpServerResponse response;
    private final int status;
    private final String contentType;
    private Buffer piece = Buffer.buffer(FIRST_BYTES);
    private CompletableFuture<?> sent = CompletableFuture.completedFuture(null);

    private ReplyStream(HttpServerResponse response, int status, String contentType) {
        this.response = response;
        this.status = status;
        this.contentType = contentType;
    }

    /// The reply with what `body` writes, or else a sign to the framework that all of it has been sent.
    public static Response send(RoutingContext request, int status, String contentType, Consumer<ReplyStream> body) {
        var stream = new ReplyStream(request.response(), status, contentType);
        body.accept(stream);
        if (!stream.response.headWritten()) {
            return Response.status(status)
                    .type(contentType)
                    .entity(stream.piece.getBytes())
                    .build();
        }
        // The framework edits the headers once this returns, which would spoil them while they wait to be sent.
        stream.awaitSent();
        var _ = stream.response.end(stream.piece);
        return Response.status(status).build();
    }

    /// Once part of a result has gone out, a broken connection is the only way left to say that it is short.
    public static void abortIfBegun(RoutingContext request) {
        if (request.response().headWritten()) {
            var _ = request.request().connection().close();
        }
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        for (int done = 0; done < length; ) {
            if (piece.length() == PIECE_BYTES) {
                sendPiece();
            }
            int part = Math.min(length - done, PIECE_BYTES - piece.length());
            piece.appendBytes(bytes, offset + done, part);
            done += part;
        }
    }

    private void sendPiece() {
        awaitSent();
        if (!response.headWritten()) {
            response.setStatusCode(status)
                    .putHeader(HttpHeaders.CONTENT_TYPE, contentType)
                    .setChunked(true);
        }
        sent = response.write(piece).toCompletionStage().toCompletableFuture();
        piece = Buffer.buffer(PIECE_BYTES);
    }

    private void awaitSent() {
        try {
            sent.get(LONGEST_STALL.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException | InterruptedException e) {
            throw ErrorCode.CANCELLED.error("The client stopped reading", e);
        }
    }
}
