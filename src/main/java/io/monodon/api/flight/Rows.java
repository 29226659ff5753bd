package io.monodon.api.flight;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.base.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayDeque;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flight.impl.Flight.FlightData;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Arrow streams as Flight carries them: one `FlightData` for each Arrow message.
final class Rows {
    /// Half of what gRPC's clients take by default.
    private static final long LARGEST_BATCH = 2 << 20;

    private static final int PREFIX_BYTES = 8;
    private static final int CONTINUATION = -1;

    private Rows() {}

    /// Sends the remaining batches as fast as the client takes them.
    static void send(BatchStream rows, Call call) {
        var waiting = new ArrayDeque<Batch>();
        try (BatchStream small =
                Batches.stream(rows.schema(), () -> nextSmall(rows, waiting), () -> waiting.forEach(Batch::close))) {
            Ipc.writeStream(small, sender(call));
        }
    }

    private static @Nullable Batch nextSmall(BatchStream rows, ArrayDeque<Batch> waiting) {
        Batch next = waiting.isEmpty() ? rows.next() : waiting.pop();
        while (next != null && next.rowCount() > 1 && next.byteSize() > LARGEST_BATCH) {
            try (Batch large = next) {
                int step = (int) Math.max(1, large.rowCount() / (large.byteSize() / LARGEST_BATCH + 1));
                BufferAllocator allocator = large.column(0).getAllocator();
                for (int end = large.rowCount(); end > 0; end -= step) {
                    int start = Math.max(0, end - step);
                    waiting.push(Batches.slice(large, start, end - start, allocator));
                }
            }
            next = waiting.pop();
        }
        return next;
    }

    /// Takes an Arrow stream, and sends each of its messages once it is whole.
    static OutputStream sender(Call call) {
        return new Sender(call);
    }

    /// The Arrow stream that a client uploads, whose first message has been read. Empty if it sends no schema.
    static byte[] receive(FlightData first, Call call) {
        var stream = new ByteArrayOutputStream();
        for (FlightData data = first;
                data != null;
                data = call.next(FlightData.parser()).orElse(null)) {
            if (!data.getDataHeader().isEmpty()) {
                int padding = -data.getDataHeader().size() & 7;
                stream.writeBytes(prefix(data.getDataHeader().size() + padding));
                stream.writeBytes(data.getDataHeader().toByteArray());
                stream.writeBytes(new byte[padding]);
                stream.writeBytes(data.getDataBody().toByteArray());
                stream.writeBytes(new byte[-data.getDataBody().size() & 7]);
            }
            if (stream.size() > FlightService.LARGEST_MESSAGE / 2) {
                throw ErrorCode.LIMIT_EXCEEDED.error("A statement's parameters are over the limit of 2 MiB");
            }
        }
        if (stream.size() > 0) {
            stream.writeBytes(prefix(0));
        }
        return stream.toByteArray();
    }

    private static byte[] prefix(int length) {
        return ByteBuffer.allocate(PREFIX_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(CONTINUATION)
                .putInt(length)
                .array();
    }

    static ByteString encode(Schema schema) {
        return ByteString.copyFrom(schema.serializeAsMessage());
    }

    private static final class Sender extends OutputStream implements WritableByteChannel {
        private enum Part {
            PREFIX,
            HEADER,
            BODY
        }

        private final Call call;
        private Part part = Part.PREFIX;
        private ByteBuffer buffer = ByteBuffer.allocate(PREFIX_BYTES);

        Sender(Call call) {
            this.call = call;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            write(ByteBuffer.wrap(bytes, offset, length));
        }

        @Override
        public int write(ByteBuffer bytes) throws IOException {
            int length = bytes.remaining();
            while (bytes.hasRemaining()) {
                int count = Math.min(bytes.remaining(), buffer.remaining());
                buffer.put(bytes.slice(bytes.position(), count));
                bytes.position(bytes.position() + count);
                while (!buffer.hasRemaining()) {
                    advance();
                }
            }
            return length;
        }

        private void advance() throws IOException {
            switch (part) {
                case PREFIX -> {
                    int length = buffer.order(ByteOrder.LITTLE_ENDIAN).getInt(4);
                    part = length == 0 ? Part.PREFIX : Part.HEADER;
                    buffer = ByteBuffer.allocate(length == 0 ? PREFIX_BYTES : length);
                }
                case HEADER -> {
                    part = Part.BODY;
                    buffer = frame(buffer.array());
                }
                case BODY -> {
                    call.send(buffer.array());
                    part = Part.PREFIX;
                    buffer = ByteBuffer.allocate(PREFIX_BYTES);
                }
            }
        }

        /// A `FlightData` that lacks only its body's bytes, so that those are copied once.
        private static ByteBuffer frame(byte[] header) throws IOException {
            int body = Math.toIntExact(
                    Message.getRootAsMessage(ByteBuffer.wrap(header)).bodyLength());
            var start = new ByteArrayOutputStream();
            CodedOutputStream fields = CodedOutputStream.newInstance(start);
            fields.writeByteArray(FlightData.DATA_HEADER_FIELD_NUMBER, header);
            if (body > 0) {
                fields.writeTag(FlightData.DATA_BODY_FIELD_NUMBER, WireFormat.WIRETYPE_LENGTH_DELIMITED);
                fields.writeUInt32NoTag(body);
            }
            fields.flush();
            return ByteBuffer.allocate(Math.addExact(start.size(), body)).put(start.toByteArray());
        }

        @Override
        public boolean isOpen() {
            return true;
        }
    }
}
