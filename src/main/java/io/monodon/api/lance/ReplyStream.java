package io.monodon.api.lance;

import io.monodon.base.ErrorCode;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/// A reply's body. A small one goes out in one write with its length, and until then a failure can still become an
/// error reply. A large one goes out a piece at a time, each waiting for the one before, so a slow reader slows it.
final class ReplyStream extends OutputStream {
    private static final int PIECE_BYTES = 256 << 10;
    private static final int FIRST_BYTES = 8 << 10;

    private final HttpServerResponse response;
    private Buffer piece = Buffer.buffer(FIRST_BYTES);
    private CompletableFuture<?> sent = CompletableFuture.completedFuture(null);

    private ReplyStream(HttpServerResponse response) {
        this.response = response;
    }

    /// Sends what `body` writes. The result only tells the framework that there is nothing more to send.
    static Response send(Call call, int status, String contentType, Consumer<OutputStream> body) {
        HttpServerResponse response =
                call.request().response().setStatusCode(status).putHeader(HttpHeaders.CONTENT_TYPE, contentType);
        var stream = new ReplyStream(response);
        body.accept(stream);
        var _ = response.end(stream.piece);
        return Response.status(status).build();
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
        try {
            sent.join();
        } catch (CompletionException e) {
            throw ErrorCode.CANCELLED.error("The client stopped reading", e);
        }
        if (!response.headWritten()) {
            response.setChunked(true);
        }
        sent = response.write(piece).toCompletionStage().toCompletableFuture();
        piece = Buffer.buffer(PIECE_BYTES);
    }
}
