package io.monodon.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.lance.encoding.Malformed;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.junit.jupiter.api.Test;

class HybridDecoderTest {
    @Test
    void readsWhatTheLibraryWritesAtEveryWidthInAnySteps() throws IOException {
        var random = new Random(1);
        for (int width = 0; width <= Integer.SIZE; width++) {
            var values = new int[1 + random.nextInt(3000)];
            var encoder =
                    new RunLengthBitPackingHybridEncoder(width, 64, 1 << 20, HeapByteBufferAllocator.getInstance());
            for (int from = 0, to; from < values.length; from = to) {
                to = Math.min(values.length, from + (random.nextInt(8) == 0 ? random.nextInt(200) : 1));
                Arrays.fill(values, from, to, (int) random.nextLong(1L << width));
            }
            for (int value : values) {
                encoder.writeInt(value);
            }
            var stored = new ByteArrayOutputStream();
            encoder.toBytes().writeAllTo(stored);

            var decoder = new HybridDecoder(width, ByteBuffer.wrap(stored.toByteArray()));
            var read = new int[values.length];
            for (int from = 0, to; from < read.length; from = to) {
                to = Math.min(read.length, from + random.nextInt(100));
                decoder.read(read, from, to);
            }
            assertThat(read).as("Width %d", width).isEqualTo(values);
            assertThatThrownBy(() -> decoder.read(new int[9], 0, 9)).isInstanceOf(Malformed.class);
        }
    }
}
