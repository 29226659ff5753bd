package io.monodon.arrow.ipc;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.testing.Ids;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import io.monodon.testing.Sdk;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ViewVarCharVector;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowBodyCompression;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class IpcTest {
    @RegisterExtension
    final Memory memory = new Memory();

    private BatchStream sample(Schema schema, int... sizes) {
        var random = new Random(3);
        return Batches.stream(
                schema,
                Arrays.stream(sizes)
                        .mapToObj(size -> RandomData.batch(schema, size, random, memory.allocator()))
                        .toList());
    }

    private static byte[] write(BatchStream batches, boolean file) {
        var bytes = new ByteArrayOutputStream();
        try (batches) {
            if (file) {
                Ipc.writeFile(batches, bytes);
            } else {
                Ipc.writeStream(batches, bytes);
            }
        }
        return bytes.toByteArray();
    }

    private BatchStream read(byte[] bytes) {
        return Ipc.read(new ByteArrayInputStream(bytes), memory.allocator());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyTypeSurvivesBothFormats(boolean file) {
        Schema schema = RandomData.everyType();
        BatchStream back = read(write(sample(schema, 1, 0, 100, 9), file));
        assertThat(back.schema()).isEqualTo(schema);
        assertThat(RandomData.rows(back)).isEqualTo(RandomData.rows(sample(schema, 1, 0, 100, 9)));
    }

    @Test
    void aStreamSplitsABatchThatOutgrowsItsDictionaryKeys() {
        var schema = new Schema(List.of(RandomData.field("d", "dict:int32:int8:false")));
        assertThat(RandomData.rows(read(write(sample(schema, 1000), false))))
                .isEqualTo(RandomData.rows(sample(schema, 1000)));
    }

    @ParameterizedTest
    @EnumSource(names = {"LZ4_FRAME", "ZSTD"})
    void readsCompressedViewsFromArrowsOwnWriter(CodecType codec) throws IOException {
        List<String> texts = Arrays.asList("short", null, "longer than twelve bytes ".repeat(40), "鯨");
        var bytes = new ByteArrayOutputStream();
        try (var vector = new ViewVarCharVector("text", memory.allocator())) {
            vector.allocateNew();
            for (int row = 0; row < texts.size(); row++) {
                if (texts.get(row) != null) {
                    vector.setSafe(row, texts.get(row).getBytes(UTF_8));
                }
            }
            vector.setValueCount(texts.size());
            try (var writer = new ArrowStreamWriter(
                    VectorSchemaRoot.of(vector),
                    null,
                    Channels.newChannel(bytes),
                    IpcOption.DEFAULT,
                    CommonsCompressionFactory.INSTANCE,
                    codec)) {
                writer.writeBatch();
            }
        }
        BatchStream back = read(bytes.toByteArray());
        assertThat(back.schema().getFields().getFirst().getType()).isEqualTo(ArrowType.Utf8.INSTANCE);
        assertThat(RandomData.rows(back).stream().map(List::getFirst)).containsExactlyElementsOf(texts);
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "stream"})
    void readsWhatArrowJsWritesAndItReadsWhatWeWrite(String format) {
        byte[] theirs = Base64.getDecoder()
                .decode(Sdk.run(
                                "return Buffer.from(arrow.tableToIPC(arrow.tableFromJSON([{w: 'a'}, {w: 'b'}, {w: 'a'}]), args.format)).toString('base64')",
                                Map.of("format", format))
                        .asText());
        assertThat(RandomData.rows(read(theirs))).containsExactly(List.of("a"), List.of("b"), List.of("a"));

        var schema = new Schema(List.of(RandomData.field("w", "dict:string:int8:false")));
        byte[] ours = write(sample(schema, 2, 30, 4), format.equals("file"));
        assertThat(Sdk.run(
                                "return [...arrow.tableFromIPC(Buffer.from(args.bytes, 'base64')).getChild('w')]",
                                Map.of("bytes", ours))
                        .valueStream()
                        .map(JsonNode::textValue))
                .isEqualTo(RandomData.rows(sample(schema, 2, 30, 4)).stream()
                        .map(List::getFirst)
                        .toList());
    }

    @Test
    void readsLz4FramesWithLinkedBlocks() throws IOException {
        byte[] plain = "narwhal ".repeat(9_000).getBytes(UTF_8);
        var frame = new ByteArrayOutputStream();
        frame.writeBytes(ByteBuffer.allocate(Long.BYTES)
                .order(LITTLE_ENDIAN)
                .putLong(plain.length)
                .array());
        var linked = new FramedLZ4CompressorOutputStream.Parameters(
                FramedLZ4CompressorOutputStream.BlockSize.K64, false, false, true);
        try (var compressor = new FramedLZ4CompressorOutputStream(frame, linked)) {
            compressor.write(plain);
        }
        var schema = new Schema(List.of(RandomData.field("bytes", "fixed_size_binary:" + plain.length)));
        var bytes = new ByteArrayOutputStream();
        try (ArrowBuf data = memory.allocator().buffer(frame.size())) {
            data.writeBytes(frame.toByteArray());
            try (var channel = new WriteChannel(Channels.newChannel(bytes));
                    var batch = new ArrowRecordBatch(
                            1,
                            List.of(new ArrowFieldNode(1, 0)),
                            List.of(memory.allocator().getEmpty(), data),
                            new ArrowBodyCompression(CodecType.LZ4_FRAME.getType(), (byte) 0))) {
                MessageSerializer.serialize(channel, schema);
                MessageSerializer.serialize(channel, batch);
                ArrowStreamWriter.writeEndOfStream(channel, IpcOption.DEFAULT);
            }
        }
        assertThat(RandomData.rows(read(bytes.toByteArray())))
                .containsExactly(List.of(HexFormat.of().formatHex(plain)));
    }

    @Test
    void anUploadCutAnywhereIsRefused() {
        byte[] whole = write(sample(RandomData.everyType(), 5, 5), false);
        for (int length = whole.length - 1; length >= 0; length -= length > whole.length - 20 ? 1 : 37) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> RandomData.rows(read(cut))).hasMessageContaining("ends before its end marker");
        }
    }

    /// The rows of the second would be lost.
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void twoUploadsThatAreJoinedAreRefused(boolean file) {
        byte[] one = write(sample(Ids.SCHEMA, 5), file);

        assertThatThrownBy(() -> RandomData.rows(read(ArrayUtils.addAll(one, one))))
                .hasMessageContaining(file ? "has more joined to it" : "more follows its end marker");
    }

    @Test
    void aStreamMayRepeatItsEndMarker() {
        byte[] one = write(sample(Ids.SCHEMA, 5), false);
        byte[] marker = Arrays.copyOfRange(one, one.length - 8, one.length);

        assertThat(RandomData.rows(read(ArrayUtils.addAll(one, marker)))).hasSize(5);
    }

    @Test
    void aFileWithAFooterOfManyPiecesIsRead() {
        var sizes = new int[6000];
        Arrays.fill(sizes, 1);

        assertThat(RandomData.rows(read(write(sample(Ids.SCHEMA, sizes), true))))
                .hasSize(sizes.length);
    }

    @Test
    void damagedBytesGiveAClearErrorOrVectorsThatCanBeCopied() {
        byte[] whole = write(sample(RandomData.everyType(), 5), false);
        var random = new Random(4);
        int refused = 0;
        for (int round = 0; round < 1000; round++) {
            byte[] damaged = whole.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            try (BatchStream stream = read(damaged)) {
                Batches.forEach(
                        stream,
                        batch -> Batches.concat(List.of(batch), memory.allocator())
                                .close());
            } catch (MonodonException e) {
                assertThat(e.code()).isIn(ErrorCode.INVALID_INPUT, ErrorCode.LIMIT_EXCEEDED);
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(200);
    }

    @Test
    void textThatIsNotUtf8IsRefused() {
        Field field = RandomData.field("name", "string");
        FieldVector vector = Vectors.build(
                field,
                memory.allocator(),
                target -> Vectors.fillBytes(target, List.of(new byte[] {(byte) 0xC3}, new byte[] {(byte) 0xB6})));
        byte[] bytes = write(Batches.stream(new Schema(List.of(field)), List.of(new Batch(List.of(vector), 2))), false);
        assertThatThrownBy(() -> RandomData.rows(read(bytes)))
                .hasMessageContaining("'name' holds a string that is not UTF-8");
    }
}
