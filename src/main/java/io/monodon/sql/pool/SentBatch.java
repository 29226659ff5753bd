package io.monodon.sql.pool;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Bits;
import io.monodon.arrow.Buffers;
import io.monodon.arrow.Layout;
import io.monodon.arrow.Slots;
import io.monodon.base.ErrorCode;
import io.monodon.sql.wire.Frame;
import io.monodon.sql.wire.Link;
import io.monodon.sql.wire.Scan;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/// Writes a batch to a worker from its own buffers, laid out as [Scan] says.
final class SentBatch implements AutoCloseable {
    private static final ByteBuffer PADDING = ByteBuffer.allocateDirect(Scan.ALIGNMENT);
    private static final int LARGEST_PART = 1 << 30;

    private final BufferAllocator allocator;
    private final LongStream.Builder numbers = LongStream.builder().add(0);
    private final List<ByteBuffer> parts = new ArrayList<>();
    private final List<ArrowBuf> owned = new ArrayList<>();

    private SentBatch(BufferAllocator allocator) {
        this.allocator = allocator;
    }

    /// Borrows the batch.
    static void send(Batch batch, Link link, BufferAllocator allocator) {
        try (var sent = new SentBatch(allocator)) {
            sent.numbers
                    .add(batch.rowCount())
                    .add(0)
                    .add(1)
                    .add(0)
                    .add(batch.columns().size());
            batch.slots().forEach(sent::add);
            long[] numbers = sent.numbers.build().toArray();
            numbers[0] = numbers.length;
            ByteBuffer header = ByteBuffer.allocate((int) Scan.padded((long) numbers.length * Long.BYTES));
            header.order(ByteOrder.nativeOrder()).asLongBuffer().put(numbers);
            sent.parts.addFirst(header);
            link.send(Frame.DATA, sent.parts.toArray(ByteBuffer[]::new));
        }
    }

    private void add(Slots column) {
        checkWholeMicros(column);
        FieldVector vector = column.vector();
        int count = column.count();
        boolean nulls = column.nextNull(0, count) < count;
        var buffers = new ArrayList<MemorySegment>();
        if (column.layout() != Layout.NULL) {
            buffers.add(first(vector.getValidityBuffer(), nulls ? Bits.bytesFor(count) : 0));
        }
        if (column.hasOffsets()) {
            buffers.add(
                    count == 0
                            ? MemorySegment.ofBuffer(PADDING)
                            : first(vector.getOffsetBuffer(), (count + 1L) * column.width()));
        }
        if (column.hasData()) {
            buffers.add(
                    ColumnTypes.isNarrow(column.type())
                            ? narrowed(column)
                            : column.data()
                                    .asSlice(
                                            0,
                                            column.layout() == Layout.BITS
                                                    ? Bits.bytesFor(count)
                                                    : column.start(count)));
        }
        numbers.add(count).add(nulls ? vector.getNullCount() : 0).add(buffers.size());
        buffers.forEach(this::add);
        numbers.add(column.children().size());
        column.children().forEach(this::add);
    }

    /// DuckDB would drop the nanoseconds of a duration, and a write would then store it so.
    private static void checkWholeMicros(Slots column) {
        if (column.type() instanceof ArrowType.Duration duration
                && duration.getUnit() == TimeUnit.NANOSECOND
                && IntStream.range(0, column.count())
                        .anyMatch(row -> !column.isNull(row) && column.integer(row) % 1000 != 0)) {
            throw ErrorCode.UNSUPPORTED.error("Column '" + column.vector().getName()
                    + "' has a duration finer than SQL's microseconds; leave it out");
        }
    }

    private static MemorySegment first(ArrowBuf buffer, long bytes) {
        return Buffers.view(buffer).asSlice(0, bytes);
    }

    private void add(MemorySegment buffer) {
        long size = buffer.byteSize();
        numbers.add(size);
        for (long at = 0; at < size; at += LARGEST_PART) {
            parts.add(buffer.asSlice(at, Math.min(LARGEST_PART, size - at)).asByteBuffer());
        }
        if (Scan.padded(size) > size) {
            parts.add(PADDING.slice(0, (int) (Scan.padded(size) - size)));
        }
    }

    /// The low half of each decimal.
    private MemorySegment narrowed(Slots decimals) {
        int count = decimals.count();
        owned.add(allocator.buffer((long) count * Long.BYTES));
        MemorySegment narrow = first(owned.getLast(), (long) count * Long.BYTES);
        long from = decimals.data().asSlice(0, 2 * narrow.byteSize()).address();
        long to = narrow.address();
        for (int row = 0; row < count; row++) {
            Buffers.MEMORY.set(
                    JAVA_LONG_UNALIGNED, to + 8L * row, Buffers.MEMORY.get(JAVA_LONG_UNALIGNED, from + 16L * row));
        }
        return narrow;
    }

    @Override
    public void close() {
        owned.forEach(ArrowBuf::close);
    }
}
