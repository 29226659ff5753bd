package io.monodon.arrow.ipc;

import com.fasterxml.jackson.databind.util.ByteBufferBackedInputStream;
import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.monodon.arrow.Buffers;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4FrameInputStream;
import net.jpountz.xxhash.XXHashFactory;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;

/// The buffers of one uploaded batch, in order and decompressed. They stay valid until this is closed.
final class IpcBuffers implements AutoCloseable {
    private static final long NOT_COMPRESSED = -1;
    private static final int LZ4_FLAGS = 4;
    private static final int LZ4_INDEPENDENT_BLOCKS = 0x20;

    private final RecordBatch header;
    private final ArrowBuf body;
    private final BufferAllocator allocator;
    private final List<ArrowBuf> owned = new ArrayList<>();
    private int next;
    private long plainBytes;

    IpcBuffers(RecordBatch header, ArrowBuf body, BufferAllocator allocator) {
        this.header = header;
        this.body = body;
        this.allocator = allocator;
    }

    /// The next buffer, which must hold at least `needed` bytes.
    ArrowBuf next(long needed, String column) {
        if (next >= header.buffersLength()) {
            throw Ipc.invalid("column '" + column + "' lacks a buffer");
        }
        long offset = header.buffers(next).offset();
        long length = header.buffers(next++).length();
        if (offset < 0 || length < 0 || length > body.capacity() - offset) {
            throw Ipc.invalid("a buffer of column '" + column + "' lies outside its batch");
        }
        BodyCompression compression = header.compression();
        ArrowBuf buffer = body.slice(offset, length);
        if (compression != null && length > 0) {
            buffer = decompress(buffer, compression.codec());
        } else {
            reserve(length);
        }
        if (buffer.capacity() < needed) {
            throw Ipc.invalid(
                    "column '%s' needs %d bytes in a buffer of %d".formatted(column, needed, buffer.capacity()));
        }
        return buffer;
    }

    /// Counts bytes against the limit of the batch, since buffers may overlap or expand.
    void reserve(long bytes) {
        IpcInput.checkSize(bytes);
        plainBytes += bytes;
        IpcInput.checkSize(plainBytes);
    }

    private ArrowBuf decompress(ArrowBuf framed, byte codec) {
        long plainLength = Buffers.view(framed).get(ValueLayout.JAVA_LONG_UNALIGNED, 0);
        ArrowBuf content = framed.slice(Long.BYTES, framed.capacity() - Long.BYTES);
        reserve(plainLength == NOT_COMPRESSED ? content.capacity() : plainLength);
        if (plainLength == NOT_COMPRESSED) {
            return content;
        }
        if (plainLength == 0) {
            return allocator.getEmpty();
        }
        try (InputStream plain = open(Buffers.view(content).asByteBuffer(), codec)) {
            owned.add(IpcInput.readBuffer(plain, plainLength, allocator));
            // Reading past the end makes the decompressor verify its checksum.
            if (plain.read() >= 0) {
                throw Ipc.invalid("a compressed buffer is longer than it claims");
            }
            return owned.getLast();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static InputStream open(ByteBuffer frame, byte codec) throws IOException {
        InputStream bytes = new ByteBufferBackedInputStream(frame);
        return switch (codec) {
            case CompressionType.ZSTD -> new ZstdInputStreamNoFinalizer(bytes, RecyclingBufferPool.INSTANCE);
            // lz4-java is far faster, but refuses the linked blocks that Arrow C++ writes.
            case CompressionType.LZ4_FRAME ->
                (frame.get(LZ4_FLAGS) & LZ4_INDEPENDENT_BLOCKS) != 0
                        ? new LZ4FrameInputStream(
                                bytes,
                                LZ4Factory.nativeInstance().safeDecompressor(),
                                XXHashFactory.nativeInstance().hash32())
                        : new FramedLZ4CompressorInputStream(bytes);
            default -> throw Ipc.invalid("compression " + codec + " is unknown");
        };
    }

    @Override
    public void close() {
        owned.forEach(ArrowBuf::close);
    }
}
