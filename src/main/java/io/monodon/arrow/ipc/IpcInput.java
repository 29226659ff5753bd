package io.monodon.arrow.ipc;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.protobuf.ByteString;
import io.monodon.base.ErrorCode;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/// Cuts an upload into messages and their bodies. Memory grows with the bytes that arrive, not with those claimed.
final class IpcInput implements AutoCloseable {
    private static final int CONTINUATION = -1;
    private static final int MAGIC_START =
            Ipc.MAGIC.asReadOnlyByteBuffer().order(LITTLE_ENDIAN).getInt();
    private static final int MAX_MAGIC_PADDING = 16;
    private static final int MOST_PADDING_BYTES = 64;
    private static final long FIRST_ALLOCATION = 16L << 20;
    private static final int CHUNK = 64 << 10;

    private InputStream input;
    private boolean file;
    private @Nullable Message ahead;
    private @Nullable FileChannel copy;

    IpcInput(InputStream input) {
        this.input = input;
    }

    /// Reads the start of the upload.
    Schema schema() throws IOException {
        int word = readInt();
        file = word == MAGIC_START;
        if (file) {
            readInt();
            word = readInt();
            for (int i = 0; i < MAX_MAGIC_PADDING && word == 0; i++) {
                word = readInt();
            }
        }
        Message first = message(word);
        if (first != null && first.headerType() == MessageHeader.Schema) {
            return IpcSchemas.read(
                    (org.apache.arrow.flatbuf.Schema) first.header(new org.apache.arrow.flatbuf.Schema()));
        }
        if (!file || first == null) {
            throw Ipc.invalid("it does not begin with a schema");
        }
        ahead = first;
        return schemaInFooter();
    }

    /// Arrow JS puts a file's schema only in its footer, so such a file is first copied to disk.
    private Schema schemaInFooter() throws IOException {
        FileChannel rest = SpillFile.openTemporary();
        copy = rest;
        long trailer = input.transferTo(Channels.newOutputStream(rest)) - Integer.BYTES - Ipc.MAGIC.size();
        input = Channels.newInputStream(rest.position(Math.max(0, trailer)));
        int length = readInt();
        if (!ByteString.copyFrom(read(Ipc.MAGIC.size())).equals(Ipc.MAGIC) || length > trailer) {
            throw new EOFException();
        }
        rest.position(trailer - length);
        Schema schema = IpcSchemas.read(Footer.getRootAsFooter(header(length)).schema());
        rest.position(0);
        return schema;
    }

    /// The next message, or null at the end marker. Input that ends without the marker was cut short.
    @Nullable
    Message next() throws IOException {
        Message next = ahead == null ? message(readInt()) : ahead;
        ahead = null;
        if (next == null && !(file ? onlyFooterFollows() : onlyPaddingFollows())) {
            throw Ipc.invalid(
                    file
                            ? "it does not end with its own footer, so it is cut short or has more joined to it"
                            : "more follows its end marker; send each stream on its own");
        }
        return next;
    }

    /// A writer that is closed twice repeats the marker.
    private boolean onlyPaddingFollows() throws IOException {
        byte[] rest = input.readNBytes(MOST_PADDING_BYTES + 1);
        return rest.length <= MOST_PADDING_BYTES
                && IntStream.range(0, rest.length).allMatch(i -> rest[i] == 0 || rest[i] == CONTINUATION);
    }

    private boolean onlyFooterFollows() throws IOException {
        int trailer = Integer.BYTES + Ipc.MAGIC.size();
        long footer = -trailer;
        ByteString last = ByteString.EMPTY;
        for (byte[] piece = input.readNBytes(CHUNK); piece.length > 0; piece = input.readNBytes(CHUNK)) {
            footer += piece.length;
            last = last.concat(ByteString.copyFrom(piece));
            last = last.substring(Math.max(0, last.size() - trailer));
        }
        if (footer < 0 || !last.endsWith(Ipc.MAGIC)) {
            return false;
        }
        long padding = footer - last.asReadOnlyByteBuffer().order(LITTLE_ENDIAN).getInt();
        return padding >= 0 && padding <= MOST_PADDING_BYTES;
    }

    private @Nullable Message message(int firstWord) throws IOException {
        int length = firstWord == CONTINUATION ? readInt() : firstWord;
        return length == 0 ? null : Message.getRootAsMessage(header(length));
    }

    private ByteBuffer header(int length) throws IOException {
        if (length < 0 || length > Ipc.MAX_HEADER_BYTES) {
            throw Ipc.invalid("a header claims " + length + " bytes, and the limit is " + Ipc.MAX_HEADER_BYTES);
        }
        return read(length);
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

    @Override
    public void close() {
        if (copy != null) {
            Uncheck.run(copy::close);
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
