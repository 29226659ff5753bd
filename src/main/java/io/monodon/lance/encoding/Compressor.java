package io.monodon.lance.encoding;

import static io.monodon.lance.encoding.Malformed.require;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.monodon.lance.proto.PageProto.Encoding.Compressed.Scheme;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.Optional;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;

/// General compression of a buffer: an LZ4 block after 4 bytes of plain size, or a zstd frame after 8.
public record Compressor(Scheme scheme, int level) {
    public static final Compressor LZ4 = new Compressor(Scheme.LZ4, 0);
    public static final Compressor ZSTD = new Compressor(Scheme.ZSTD, 0);

    /// A guess at how much data shrinks.
    public static final int USUAL_RATIO = 5;

    /// Asked for the fastest, the library gives its slow Java code to any class loader but the system's.
    private static final LZ4Factory LZ4_FACTORY = LZ4Factory.nativeInstance();
    private static final long ZSTD_MAGIC = 0xFD2FB528L;
    private static final int LZ4_BEST_RATIO = 255;
    private static final int ZSTD_BEST_RATIO = 32 << 10;

    public Compressor {
        require(scheme == Scheme.LZ4 || scheme == Scheme.ZSTD, "a compression scheme is unknown");
    }

    /// The compressor that field metadata or a 2.0 page calls by this name, if there is one.
    public static Optional<Compressor> named(String name, int level) {
        return switch (name) {
            case "lz4" -> Optional.of(LZ4);
            case "zstd" -> Optional.of(new Compressor(Scheme.ZSTD, level));
            default -> Optional.empty();
        };
    }

    public String name() {
        return scheme.name().toLowerCase(Locale.ROOT);
    }

    public void compress(MemorySegment plain, Bytes out) {
        byte[] bytes = plain.toArray(JAVA_BYTE);
        byte[] packed =
                scheme == Scheme.LZ4 ? LZ4_FACTORY.fastCompressor().compress(bytes) : Zstd.compress(bytes, level);
        out.appendUnsigned(bytes.length, scheme == Scheme.LZ4 ? 4 : 8);
        out.append(packed, packed.length);
    }

    public MemorySegment decompress(MemorySegment packed) {
        if (packed.byteSize() == 0) {
            return packed;
        }
        try {
            return MemorySegment.ofArray(scheme == Scheme.LZ4 ? lz4(packed) : zstd(packed));
        } catch (LZ4Exception | ZstdException e) {
            throw new Malformed("compressed bytes cannot be expanded", e);
        }
    }

    private static byte[] lz4(MemorySegment packed) {
        byte[] block = packed.asSlice(4).toArray(JAVA_BYTE);
        long limit = (long) block.length * LZ4_BEST_RATIO;
        byte[] plain = new byte[Malformed.bounded(Unsigned.get(packed, 0, 4), limit, "an expanded size")];
        require(
                plain.length == 0 || LZ4_FACTORY.safeDecompressor().decompress(block, plain) == plain.length,
                "compressed bytes expand to the wrong size");
        return plain;
    }

    private static byte[] zstd(MemorySegment packed) {
        // Early writers stored the frame alone.
        boolean bare = Unsigned.get(packed, 0, 4) == ZSTD_MAGIC;
        byte[] frame = packed.asSlice(bare ? 0 : 8).toArray(JAVA_BYTE);
        if (bare) {
            return zstdStream(frame);
        }
        long size = Unsigned.get(packed, 0, 8);
        long declared = Zstd.getFrameContentSize(frame);
        require(declared == size || declared == -1, "a zstd frame disagrees about its size");
        byte[] plain = new byte[Malformed.bounded(size, (long) frame.length * ZSTD_BEST_RATIO, "an expanded size")];
        require(Zstd.decompress(plain, frame) == size, "compressed bytes expand to the wrong size");
        return plain;
    }

    private static byte[] zstdStream(byte[] frame) {
        try (var input = new ZstdInputStreamNoFinalizer(new ByteArrayInputStream(frame))) {
            return input.readNBytes(1 << 30);
        } catch (IOException e) {
            throw new Malformed("compressed bytes cannot be expanded", e);
        }
    }
}
