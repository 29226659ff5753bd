package io.monodon.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.brotli.dec.BrotliInputStream;

/// Parquet's codecs with Brotli, which the library leaves to a Hadoop plugin.
@SuppressWarnings("deprecation") // The factory's own signatures use the deprecated class.
final class ParquetCodecs extends CodecFactory {
    ParquetCodecs() {
        super(new PlainParquetConfiguration(), 0);
    }

    @Override
    protected BytesDecompressor createDecompressor(CompressionCodecName codec) {
        return codec == CompressionCodecName.BROTLI ? new Brotli() : super.createDecompressor(codec);
    }

    private static final class Brotli extends BytesDecompressor {
        @Override
        public BytesInput decompress(BytesInput page, int size) throws IOException {
            try (var bytes = new BrotliInputStream(page.toInputStream())) {
                return BytesInput.from(bytes.readNBytes(size));
            }
        }

        @Override
        public void decompress(ByteBuffer page, int stored, ByteBuffer output, int size) throws IOException {
            decompress(BytesInput.from(page.slice(page.position(), stored)), size)
                    .toInputStream()
                    .read(output);
        }

        @Override
        public void release() {}
    }
}
