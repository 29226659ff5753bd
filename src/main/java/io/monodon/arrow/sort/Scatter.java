package io.monodon.arrow.sort;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Bits;
import io.monodon.arrow.Buffers;
import io.monodon.arrow.Filler;
import io.monodon.arrow.Layout;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.base.CacheLines;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// A column of fixed-width rows, which are written to their places as they arrive. A processor need not wait for
/// scattered writes as it must for scattered reads, so this is several times as fast as a [Gather].
final class Scatter implements AutoCloseable {

    private final Field field;
    private final BufferAllocator allocator;
    private final long rowCount;
    /// How many of this field's values belong to one row of the column.
    private final long perRow;
    private final long rowBytes;
    private final @Nullable Scatter items;
    private final @Nullable ArrowBuf data;
    /// Null until the first null arrives.
    private @Nullable ArrowBuf validity;
    /// A bitmap that slices without nulls share.
    private @Nullable ArrowBuf noNulls;

    /// @param spent a column of the same field whose memory this one may take over
    Scatter(Field field, int rowCount, BufferAllocator allocator, @Nullable Scatter spent) {
        this(field, rowCount, 1, allocator, spent);
    }

    private Scatter(Field field, long rowCount, long perRow, BufferAllocator allocator, @Nullable Scatter spent) {
        this.field = field;
        this.rowCount = rowCount;
        this.perRow = perRow;
        this.allocator = allocator;
        rowBytes = perRow * Layout.width(field.getType());
        items = field.getChildren().isEmpty()
                ? null
                : new Scatter(
                        field.getChildren().getFirst(),
                        rowCount,
                        rowBytes,
                        allocator,
                        spent == null ? null : spent.items);
        data = items == null ? allocate(spent == null ? null : spent.data) : null;
    }

    /// The system takes as long to provide fresh memory as this takes to fill it.
    private ArrowBuf allocate(@Nullable ArrowBuf spent) {
        if (spent == null || spent.refCnt() > 1 || spent.capacity() < rowCount * rowBytes) {
            // A row that fills whole lines of the processor's cache then touches no others.
            ArrowBuf fresh = allocator.buffer(rowCount * rowBytes + CacheLines.BYTES);
            return fresh.slice(-fresh.memoryAddress() & (CacheLines.BYTES - 1), rowCount * rowBytes);
        }
        spent.getReferenceManager().retain();
        return spent;
    }

    static boolean suits(Field field) {
        Layout layout = Layout.of(field.getType());
        return layout == Layout.FIXED
                || (layout == Layout.FIXED_LIST && suits(field.getChildren().getFirst()));
    }

    /// Writes `count` rows, whose places begin at `places[first]`.
    void put(Slots source, int[] places, int first, int count) {
        int end = Math.toIntExact(count * perRow);
        for (int hole = source.nextNull(0, end); hole < end; hole = source.nextNull(hole + 1, end)) {
            Bits.clear(validity(), places[first + (int) (hole / perRow)] * perRow + hole % perRow);
        }
        if (items != null) {
            items.put(source.children().getFirst(), places, first, count);
            return;
        }
        long from = source.data().asSlice(0, count * rowBytes).address();
        scatter(from, requireNonNull(data).memoryAddress(), places, first, count);
    }

    private void scatter(long from, long to, int[] places, int first, int count) {
        long width = rowBytes;
        long end = rowCount;
        for (int row = 0; row < count; row++) {
            long place = Objects.checkIndex(places[first + row], end);
            Buffers.copy(Buffers.MEMORY, from + row * width, Buffers.MEMORY, to + place * width, width);
        }
    }

    private MemorySegment validity() {
        if (validity == null) {
            validity = newBitmap(rowCount * perRow);
        }
        return Buffers.view(validity);
    }

    private ArrowBuf allSet(long bits) {
        if (noNulls == null || noNulls.capacity() < Bits.bytesFor(bits)) {
            ArrowBuf larger = newBitmap(bits);
            try (ArrowBuf _ = noNulls) {
                noNulls = larger;
            }
        }
        return requireNonNull(noNulls);
    }

    private ArrowBuf newBitmap(long bits) {
        ArrowBuf bitmap = allocator.buffer(Bits.bytesFor(bits));
        Buffers.view(bitmap).fill((byte) -1);
        return bitmap;
    }

    /// The rows at so many places. Their values are not copied.
    FieldVector slice(int start, int count) {
        return Vectors.build(field, allocator, target -> sliceInto(target, start, count));
    }

    private void sliceInto(FieldVector target, int start, int count) {
        if (count * perRow > Integer.MAX_VALUE) {
            throw Filler.tooLarge(target);
        }
        try (var filler = new Filler(target, (int) (count * perRow))) {
            if (validity == null) {
                filler.share(allSet(count * perRow));
            } else {
                Bits.copyClear(validity(), start * perRow, filler.bitmap(), 0, count * perRow);
            }
            if (data != null) {
                filler.share(data.slice(start * rowBytes, count * rowBytes));
            }
            filler.finish();
        }
        if (items != null) {
            items.sliceInto(target.getChildrenFromFields().getFirst(), start, count);
        }
    }

    @Override
    public void close() {
        Stream.of(data, validity, noNulls).filter(Objects::nonNull).forEach(ArrowBuf::close);
        if (items != null) {
            items.close();
        }
    }
}
