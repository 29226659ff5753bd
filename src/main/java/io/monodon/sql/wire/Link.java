package io.monodon.sql.wire;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.base.ErrorCode;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.apache.commons.io.function.Uncheck;

/// One connection between the server and a worker, for one thread at a time. It carries frames: a kind, a length and
/// that many bytes.
public final class Link implements AutoCloseable {
    private static final int HEADER_BYTES = 1 + Long.BYTES;
    private static final int READ_AHEAD_BYTES = 16 << 10;
    private static final int SOCKET_BYTES = 4 << 20;
    private static final int LARGEST_MESSAGE = 256 << 20;
    private static final Frame[] FRAMES = Frame.values();

    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(LARGEST_MESSAGE)
                    .build())
            .build());

    private final SocketChannel channel;
    private final ByteBuffer header = ByteBuffer.allocateDirect(HEADER_BYTES);
    private final ByteBuffer ahead = ByteBuffer.allocateDirect(READ_AHEAD_BYTES).flip();
    private long remaining;

    public Link(SocketChannel channel) throws IOException {
        this.channel = channel.setOption(StandardSocketOptions.SO_SNDBUF, SOCKET_BYTES);
    }

    public void send(Frame frame, ByteBuffer... parts) {
        var all = new ByteBuffer[parts.length + 1];
        long length = 0;
        for (int i = 0; i < parts.length; i++) {
            all[i + 1] = parts[i];
            length += parts[i].remaining();
        }
        all[0] = header.clear().put((byte) frame.ordinal()).putLong(length).flip();
        try {
            for (long left = HEADER_BYTES + length; left > 0; ) {
                left -= channel.write(all);
            }
        } catch (IOException e) {
            close();
            throw new UncheckedIOException(e);
        }
    }

    public void sendMessage(Frame frame, Record message) {
        send(frame, ByteBuffer.wrap(Uncheck.get(() -> JSON.writeValueAsBytes(message))));
    }

    /// Waits for the next frame, all of whose bytes the caller then reads.
    public Frame receive() {
        fill(header.clear());
        remaining = header.getLong(1);
        return FRAMES[header.get(0)];
    }

    /// The bytes of the frame that are still to be read.
    public long remaining() {
        return remaining;
    }

    /// Fills `target` with the frame's next bytes.
    public void read(ByteBuffer target) {
        remaining -= target.remaining();
        fill(target);
    }

    public byte[] bytes() {
        if (remaining > LARGEST_MESSAGE) {
            close();
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "The statement, or one batch of a function's arguments, is too large for a worker");
        }
        var bytes = new byte[(int) remaining];
        read(ByteBuffer.wrap(bytes));
        return bytes;
    }

    public <T> T message(Class<T> type) {
        return Uncheck.get(() -> JSON.readValue(bytes(), type));
    }

    private void fill(ByteBuffer target) {
        while (target.hasRemaining()) {
            if (ahead.hasRemaining()) {
                int count = Math.min(ahead.remaining(), target.remaining());
                target.put(ahead.slice(ahead.position(), count));
                ahead.position(ahead.position() + count);
            } else if (target.remaining() >= READ_AHEAD_BYTES) {
                readSome(target);
            } else {
                readSome(ahead.clear());
                ahead.flip();
            }
        }
    }

    private void readSome(ByteBuffer target) {
        if (Uncheck.getAsInt(() -> channel.read(target)) < 0) {
            throw new UncheckedIOException(new EOFException("The other end has closed"));
        }
    }

    public boolean isOpen() {
        return channel.isOpen();
    }

    @Override
    public void close() {
        Uncheck.run(channel::close);
    }
}
