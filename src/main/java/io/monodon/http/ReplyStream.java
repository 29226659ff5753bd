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
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;

/// A reply's body. A small one goes out in one write with its length, and until then a failure can still become an
/// error reply. A large one goes out through two pieces that are filled in turn, so a slow reader slows it.
public final class ReplyStream extends OutputStream implements WritableByteChannel {
    private static final int PIECE_BYTES = 256 << 10;
    /// Each piece wakes two threads, so a long reply takes larger ones.
    private static final int LARGE_PIECE_BYTES = 1 << 20;
    private static final int SMALL_PIECES = 16;
    private static final int FIRST_BYTES = 16 << 10;
    /// A reader that takes nothing for this long loses its query, which holds memory and files.
    private static final Duration LONGEST_STALL = Duration.ofMinutes(5);

    private final HttpServerResponse response;
    private final int status;
    private final String contentType;
    /// After the first few bytes, pieces lie outside the heap, where the socket takes them without another copy.
    private ByteBuf piece = Unpooled.buffer(FIRST_BYTES, FIRST_BYTES);
    /// The pieces that the socket may still be reading, oldest first.
    private final Deque<Sending> sending = new ArrayDeque<>();
    private long pieceCount;

    private record Sending(ByteBuf piece, CompletableFuture<?> sent) {}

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
            stream.sendPiece(stream.response::end);
            // The framework edits the headers once this returns, which would spoil them while they wait to be sent.
            stream.sending.forEach(ReplyStream::await);
            return Response.status(status).build();
        } catch (RuntimeException | Error e) {
            if (request.response().headWritten()) {
                // Once part of a result has gone out, this is the only way left to say that it is short.
                Requests.breakOff(request.request());
            }
            throw e;
        } finally {
            stream.piece.release();
            for (Sending each : stream.sending) {
                var _ = each.sent().whenComplete((_, _) -> each.piece().release());
            }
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
        if (!piece.isDirect()) {
            piece = newPiece(PIECE_BYTES).writeBytes(piece);
            return;
        }
        if (!response.headWritten()) {
            response.setChunked(true);
        }
        sendPiece(response::write);
        // Netty pools no buffer of this size, and clears each new one.
        if (sending.size() > 1) {
            await(sending.getFirst());
            piece = sending.removeFirst().piece().clear();
        }
        int size = ++pieceCount < SMALL_PIECES ? PIECE_BYTES : LARGE_PIECE_BYTES;
        if (piece.capacity() < size) {
            ByteBuf outgrown = piece;
            piece = newPiece(size);
            outgrown.release();
        }
    }

    private static ByteBuf newPiece(int size) {
        return PooledByteBufAllocator.DEFAULT.directBuffer(size, size);
    }

    /// Starts to send the piece, and leaves none to write to.
    private void sendPiece(Function<Buffer, io.vertx.core.Future<Void>> write) {
        if (!response.headWritten()) {
            response.setStatusCode(status).putHeader(HttpHeaders.CONTENT_TYPE, contentType);
        }
        sending.add(new Sending(
                piece, write.apply(BufferImpl.buffer(piece)).toCompletionStage().toCompletableFuture()));
        piece = Unpooled.EMPTY_BUFFER;
    }

    private static void await(Sending sending) {
        try {
            sending.sent().get(LONGEST_STALL.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException | InterruptedException e) {
            throw ErrorCode.CANCELLED.error("The client stopped reading", e);
        }
    }
}
