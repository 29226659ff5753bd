package io.monodon.lance.batch;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.monodon.base.ErrorCode;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/// Cuts an upload into messages and their bodies. Memory grows with the bytes that arrive, not with those claimed.
final class IpcInput {
    private static final int CONTINUATION = -1;
    private static final int MAGIC_START =
            Ipc.MAGIC.asReadOnlyByteBuffer().order(LITTLE_ENDIAN).getInt();
    private static final int MAX_MAGIC_PADDING = 16;
    private static final long FIRST_ALLOCATION = 16L << 20;
    private static final int CHUNK = 64 << 10;

    private final InputStream input;
    private boolean started;

    IpcInput(InputStream input) {
        this.input = input;
    }

    /// The next message, or null at the end marker. Input that ends without the marker was cut short.
    @Nullable
    Message next() throws IOException {
        int length = readInt();
        if (!started && length == MAGIC_START) {
            readInt();
            length = readInt();
            for (int i = 0; i < MAX_MAGIC_PADDING && length == 0; i++) {
                length = readInt();
            }
        }
        started = true;
        if (length == CONTINUATION) {
            length = readInt();
        }
        if (length < 0 || length > Ipc.MAX_HEADER_BYTES) {
            throw Ipc.invalid("a header claims " + length + " bytes, and the limit is " + Ipc.MAX_HEADER_BYTES);
        }
        return length == 0 ? null : Message.getRootAsMessage(read(length));
    }

    ArrowBuf body(Message message, BufferAllocator allocator) throws IOException {
        return readBuffer(input, message.bodyLength(), allocator);
    }

    /// Exactly `length` bytes, in a buffer of that capacity.
    static ArrowBuf readBuffer(InputStream input, long length, BufferAllocator allocator) throws IOException {
        checkSize(length);
        var chunk = new byte[(int) Math.min(length, CHUNK)];
        ArrowBuf buffer = allocator.buffer(Math.min(length, FIRST_ALLOCATION));
        try {
            for (long at = 0; at < length; ) {
                if (at == buffer.capacity()) {
                    ArrowBuf larger = allocator.buffer(Math.min(length, 16 * at));
                    larger.setBytes(0, buffer, 0, at);
                    buffer.close();
                    buffer = larger;
                }
                int read = input.read(chunk, 0, (int) Math.min(chunk.length, Math.min(length, buffer.capacity()) - at));
                if (read < 0) {
                    throw new EOFException();
                }
                buffer.setBytes(at, chunk, 0, read);
                at += read;
            }
            return buffer.slice(0, length);
        } catch (IOException | RuntimeException | Error e) {
            buffer.close();
            throw e;
        }
    }

    static void checkSize(long bytes) {
        if (bytes < 0) {
            throw Ipc.invalid("a length is negative");
        }
        if (bytes > Ipc.MAX_BATCH_BYTES) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "An Arrow batch of " + bytes + " bytes passes the limit of " + Ipc.MAX_BATCH_BYTES);
        }
    }

    private int readInt() throws IOException {
        return read(Integer.BYTES).getInt();
    }

    private ByteBuffer read(int length) throws IOException {
        byte[] bytes = input.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException();
        }
        return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    }
}
