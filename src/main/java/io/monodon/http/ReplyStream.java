package io.monodon.http;

import io.monodon.base.ErrorCode;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.buffer.impl.BufferImpl;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;

/// A reply's body. A small one goes out in one write with its length, and until then a failure can still become an
/// error reply. A large one goes out a piece at a time, each waiting for the one before, so a slow reader slows it.
public final class ReplyStream extends OutputStream implements WritableByteChannel {
    private static final int PIECE_BYTES = 256 << 10;
    private static final int FIRST_BYTES = 16 << 10;
    /// A reader that takes nothing for this long loses its query, which holds memory and files.
    private static final Duration LONGEST_STALL = Duration.ofMinutes(5);

    private final HttpServerResponse response;
    private final int status;
    private final String contentType;
    /// After the first few bytes, pieces lie outside the heap, where the socket takes them without another copy.
    private ByteBuf piece = Unpooled.buffer(FIRST_BYTES, FIRST_BYTES);
    private CompletableFuture<?> sent = CompletableFuture.completedFuture(null);

    private ReplyStream(HttpServerResponse response, int status, String contentType) {
        this.response = response;
        this.status = status;
        this.contentType = contentType;
    }

    /// The reply with what `body` writes, or else a sign to the framework that all of it has been sent.
    public static Response send(RoutingContext request, int status, String contentType, Consumer<ReplyStream> body) {
        var stream = new ReplyStream(request.response(), status, contentType);
        try {
            body.accept(stream);
            if (!stream.piece.isDirect()) {
                return Response.status(status)
                        .type(contentType)
                        .entity(ByteBufUtil.getBytes(stream.piece))
                        .build();
            }
            stream.awaitSent();
            stream.sendPiece(stream.response::end, Unpooled.EMPTY_BUFFER);
            // The framework edits the headers once this returns, which would spoil them while they wait to be sent.
            stream.awaitSent();
            return Response.status(status).build();
        } catch (RuntimeException | Error e) {
            if (request.response().headWritten()) {
                // Once part of a result has gone out, this is the only way left to say that it is short.
                Requests.breakOff(request.request());
            }
            throw e;
        } finally {
            stream.piece.release();
        }
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        write(ByteBuffer.wrap(bytes, offset, length));
    }

    @Override
    public int write(ByteBuffer bytes) {
        int length = bytes.remaining();
        int end = bytes.limit();
        while (bytes.position() < end) {
            if (!piece.isWritable()) {
                makeRoom();
            }
            int room = piece.writableBytes();
            piece.writeBytes(bytes.limit(bytes.position() + Math.min(end - bytes.position(), room)));
        }
        return length;
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    private void makeRoom() {
        if (piece.isDirect()) {
            awaitSent();
            if (!response.headWritten()) {
                response.setChunked(true);
            }
            sendPiece(response::write, newPiece());
        } else {
            piece = newPiece().writeBytes(piece);
        }
    }

    private static ByteBuf newPiece() {
        return PooledByteBufAllocator.DEFAULT.directBuffer(PIECE_BYTES, PIECE_BYTES);
    }

    /// Starts to send the piece, which is freed when that ends.
    private void sendPiece(Function<Buffer, io.vertx.core.Future<Void>> write, ByteBuf next) {
        ByteBuf full = piece;
        piece = next;
        try {
            if (!response.headWritten()) {
                response.setStatusCode(status).putHeader(HttpHeaders.CONTENT_TYPE, contentType);
            }
            sent = write.apply(BufferImpl.buffer(full))
                    .onComplete(_ -> full.release())
                    .toCompletionStage()
                    .toCompletableFuture();
        } catch (RuntimeException e) {
            full.release();
            throw e;
        }
    }

    private void awaitSent() {
        try {
            sent.get(LONGEST_STALL.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException | InterruptedException e) {
            throw ErrorCode.CANCELLED.error("The client stopped reading", e);
        }
    }
}
