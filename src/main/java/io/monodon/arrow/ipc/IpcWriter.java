package io.monodon.arrow.ipc;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Bits;
import io.monodon.arrow.Fields;
import io.monodon.arrow.Layout;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.base.ErrorCode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowBlock;
import org.apache.arrow.vector.ipc.message.ArrowDictionaryBatch;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowFooter;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.commons.io.function.Uncheck;

/// Writes batches as Arrow messages, straight from their buffers.
final class IpcWriter {
    private static final int CHUNK = 32 << 10;

    private final Schema schema;
    private final boolean file;
    private final OutputStream output;
    private final WriteChannel channel;
    private final List<IpcDictionary> dictionaries = new ArrayList<>();
    private final List<ArrowBlock> dictionaryBlocks = new ArrayList<>();
    private final List<ArrowBlock> batchBlocks = new ArrayList<>();

    IpcWriter(Schema plain, OutputStream output, boolean file) {
        this.file = file;
        this.output = output;
        channel = new WriteChannel(output instanceof WritableByteChannel direct ? direct : new Chunks());
        schema = Fields.rewrite(plain, field -> {
            if (field.getDictionary() == null) {
                return field;
            }
            var encoding = new DictionaryEncoding(
                    dictionaries.size(), false, field.getDictionary().getIndexType());
            dictionaries.add(new IpcDictionary(field.getName(), encoding.getIndexType(), file));
            return Fields.withDictionary(field, encoding);
        });
    }

    void write(BatchStream batches) {
        Batches.forEach(batches, this::write);
        finish();
    }

    /// Borrows the batch.
    void write(Batch batch) {
        Uncheck.run(() -> writeMessages(batch));
    }

    void finish() {
        Uncheck.run(() -> {
            start();
            ArrowStreamWriter.writeEndOfStream(channel, IpcOption.DEFAULT);
            if (file) {
                long length = channel.write(new ArrowFooter(schema, dictionaryBlocks, batchBlocks), false);
                channel.writeIntLittleEndian(Math.toIntExact(length));
                channel.write(Ipc.MAGIC.toByteArray());
            }
        });
    }

    /// The schema waits for the first batch, so a query that fails at once has written nothing.
    private void start() throws IOException {
        if (channel.getCurrentPosition() > 0) {
            return;
        }
        if (file) {
            channel.write(Ipc.MAGIC.toByteArray());
            channel.align();
        }
        MessageSerializer.serialize(channel, schema);
    }

    private void writeMessages(Batch batch) throws IOException {
        start();
        if (batch.rowCount() == 0) {
            return;
        }
        try (var body = new Body()) {
            for (int i = 0; i < batch.columns().size(); i++) {
                body.add(schema.getFields().get(i), new Slots(batch.column(i)));
            }
            if (!body.overflowed) {
                try (ArrowRecordBatch message = body.message(batch.rowCount())) {
                    batchBlocks.add(MessageSerializer.serialize(channel, message));
                }
                return;
            }
        }
        // The batch holds more distinct values than a dictionary's keys can number, so each half gets its own.
        BufferAllocator allocator = batch.column(0).getAllocator();
        int half = batch.rowCount() / 2;
        if (file || half == 0) {
            throw ErrorCode.LIMIT_EXCEEDED.error("A dictionary column has more distinct values than its keys can number"
                    + (file ? " in one Arrow file; ask for an Arrow stream" : ""));
        }
        try (Batch first = Batches.slice(batch, 0, half, allocator);
                Batch second = Batches.slice(batch, half, batch.rowCount() - half, allocator)) {
            write(first);
            write(second);
        }
    }

    /// The nodes and buffers of one message.
    private final class Body implements AutoCloseable {
        private final List<ArrowFieldNode> nodes = new ArrayList<>();
        private final List<ArrowBuf> buffers = new ArrayList<>();
        private final List<FieldVector> owned = new ArrayList<>();
        private boolean overflowed;

        void add(Field field, Slots column) throws IOException {
            if (field.getDictionary() != null) {
                addKeys(field.getDictionary().getId(), column);
                return;
            }
            addOwnBuffers(column);
            for (int i = 0; i < column.children().size(); i++) {
                add(field.getChildren().get(i), column.children().get(i));
            }
        }

        private void addOwnBuffers(Slots column) {
            FieldVector vector = column.vector();
            int count = column.count();
            int nulls = column.nextNull(0, count) == count ? 0 : vector.getNullCount();
            nodes.add(new ArrowFieldNode(count, nulls));
            if (column.layout() != Layout.NULL) {
                add(vector.getValidityBuffer(), nulls == 0 ? 0 : Bits.bytesFor(count));
            }
            if (column.hasOffsets() && count == 0) {
                owned.add(Vectors.nulls(vector.getField(), 0, vector.getAllocator()));
                add(owned.getLast().getOffsetBuffer(), column.width());
            } else if (column.hasOffsets()) {
                add(vector.getOffsetBuffer(), (count + 1L) * column.width());
            }
            if (column.hasData()) {
                add(
                        vector.getDataBuffer(),
                        column.layout() == Layout.BITS ? Bits.bytesFor(count) : column.start(count));
            }
        }

        private void add(ArrowBuf buffer, long length) {
            buffers.add(buffer.slice(0, length).writerIndex(length));
        }

        private void addKeys(long id, Slots column) throws IOException {
            IpcDictionary dictionary = dictionaries.get((int) id);
            boolean delta = dictionary.isDelta();
            try (Batch encoded = dictionary.encode(column)) {
                if (encoded == null) {
                    overflowed = true;
                    return;
                }
                FieldVector keys = encoded.column(0);
                FieldVector values = encoded.column(1);
                owned.add(Vectors.share(keys, keys.getField(), keys.getAllocator()));
                addOwnBuffers(new Slots(owned.getLast()));
                if (!delta || values.getValueCount() > 0) {
                    try (var body = new Body()) {
                        body.addOwnBuffers(new Slots(values));
                        try (var message = new ArrowDictionaryBatch(id, body.message(values.getValueCount()), delta)) {
                            dictionaryBlocks.add(MessageSerializer.serialize(channel, message));
                        }
                    }
                }
            }
        }

        ArrowRecordBatch message(int rows) {
            return new ArrowRecordBatch(rows, nodes, buffers);
        }

        @Override
        public void close() {
            owned.forEach(FieldVector::close);
        }
    }

    /// Unlike the JDK's adapter, it copies in large pieces and is not closed by an interrupt.
    private final class Chunks implements WritableByteChannel {
        private final byte[] chunk = new byte[CHUNK];

        @Override
        public int write(ByteBuffer bytes) throws IOException {
            int length = Math.min(bytes.remaining(), CHUNK);
            bytes.get(chunk, 0, length);
            output.write(chunk, 0, length);
            return length;
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {}
    }
}
