package io.monodon.parquet;

import static io.monodon.lance.encoding.Malformed.require;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.brotli.dec.BrotliInputStream;
import org.xerial.snappy.Snappy;

/// Parquet's codecs in a form that a file's columns can use side by side, and with Brotli, which the library
/// leaves to a Hadoop plugin.
@SuppressWarnings("deprecation") // The factory's own signatures use the deprecated class.
final class ParquetCodecs extends CodecFactory {
    ParquetCodecs() {
        super(new PlainParquetConfiguration(), 0);
    }

    @Override
    protected BytesDecompressor createDecompressor(CompressionCodecName codec) {
        return switch (codec) {
            case BROTLI ->
                new Pages((page, size) -> {
                    try (var bytes = new BrotliInputStream(page.toInputStream())) {
                        return BytesInput.from(bytes.readNBytes(size));
                    }
                });
            case SNAPPY -> new Pages(ParquetCodecs::snappy);
            case ZSTD -> new Pages((page, size) -> BytesInput.from(Zstd.decompress(page.toByteArray(), size)));
            case UNCOMPRESSED -> super.createDecompressor(codec);
            default -> {
                BytesDecompressor shared = super.createDecompressor(codec);
                yield new Pages(
                        (page, size) -> {
                            synchronized (shared) {
                                return BytesInput.from(
                                        shared.decompress(page, size).toByteArray());
                            }
                        },
                        shared::release);
            }
        };
    }

    private static BytesInput snappy(BytesInput page, int size) throws IOException {
        byte[] packed = page.toByteArray();
        require(size == 0 || Snappy.uncompressedLength(packed) == size, "a page has another size than it says");
        return size == 0 ? BytesInput.empty() : BytesInput.from(Snappy.uncompress(packed));
    }

    private interface Expansion {
        BytesInput expand(BytesInput page, int size) throws IOException;
    }

    private static final class Pages extends BytesDecompressor {
        private final Expansion expansion;
        private final Runnable release;

        Pages(Expansion expansion) {
            this(expansion, () -> {});
        }

        Pages(Expansion expansion, Runnable release) {
            this.expansion = expansion;
            this.release = release;
        }

        @Override
        public BytesInput decompress(BytesInput page, int size) throws IOException {
            return expansion.expand(page, size);
        }

        @Override
        public void decompress(ByteBuffer page, int stored, ByteBuffer output, int size) throws IOException {
            decompress(BytesInput.from(page.slice(page.position(), stored)), size)
                    .toInputStream()
                    .read(output);
        }

        @Override
        public void release() {
            release.run();
        }
    }
}
