package io.monodon.arrow.ipc;

import io.monodon.arrow.Bits;
import io.monodon.arrow.Buffers;
import io.monodon.arrow.Filler;
import io.monodon.arrow.Gather;
import io.monodon.arrow.Layout;
import io.monodon.arrow.Picks;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Utf8;
import io.monodon.arrow.Vectors;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.LargeVarCharVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;

/// Makes vectors of one uploaded batch. Later code reads them by raw address, so every length, offset, dictionary
/// key and string is checked here.
final class IpcLoader {
    private static final int VIEW_BYTES = 16;
    private static final int MAX_INLINE_VIEW = 12;
    private static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED;

    private final RecordBatch header;
    private final IpcBuffers buffers;
    private final Map<Long, FieldVector> dictionaries;
    private int nextNode;
    private int nextView;
    private String column = "";
    /// Whether the column's buffers hold more than its rows use, as a slice's may.
    private boolean loose;

    IpcLoader(RecordBatch header, IpcBuffers buffers, Map<Long, FieldVector> dictionaries) {
        this.header = header;
        this.buffers = buffers;
        this.dictionaries = dictionaries;
    }

    static int count(long claimed) {
        if (claimed < 0 || claimed >= Integer.MAX_VALUE) {
            throw Ipc.invalid("a batch claims " + claimed + " rows or items");
        }
        return (int) claimed;
    }

    FieldVector column(Field sent, Field plain, int rows, BufferAllocator allocator) {
        column = sent.getName();
        loose = false;
        FieldVector vector = Vectors.build(plain, allocator, target -> {
            load(sent, target);
            require(target.getValueCount() == rows, "has another length than its batch");
        });
        if (!loose) {
            return vector;
        }
        try (vector) {
            return Vectors.slice(vector, 0, rows, allocator);
        }
    }

    private void load(Field field, FieldVector target) {
        DictionaryEncoding encoding = field.getDictionary();
        if (encoding != null) {
            loadDictionary(encoding, target);
            return;
        }
        require(nextNode < header.nodesLength(), "is missing from a batch");
        FieldNode node = header.nodes(nextNode++);
        int count = count(node.length());
        if (field.getType() instanceof ArrowType.Utf8View || field.getType() instanceof ArrowType.BinaryView) {
            loadViews(target, count, node.nullCount() != 0);
        } else {
            loadPlain(field, target, count, node.nullCount() != 0);
        }
        if (target instanceof VarCharVector || target instanceof LargeVarCharVector) {
            checkText(new Slots(target));
        }
    }

    private void loadPlain(Field field, FieldVector target, int count, boolean hasNulls) {
        Layout layout = Layout.of(field.getType());
        int width = Layout.width(field.getType());
        try (var filler = new Filler(target, count)) {
            ArrowBuf validity = layout == Layout.NULL ? null : next(hasNulls ? Bits.bytesFor(count) : 0);
            long items = switch (layout) {
                case BYTES, LIST -> 0;
                case FIXED_LIST -> (long) count * width;
                default -> count;
            };
            if (validity != null && hasNulls) {
                filler.share(validity);
            } else if (validity != null) {
                buffers.reserve(Bits.bytesFor(count));
                filler.bitmap();
            }
            switch (layout) {
                case BITS -> filler.share(next(Bits.bytesFor(count)));
                case FIXED -> filler.share(next((long) count * width));
                case BYTES -> filler.share(next(loadOffsets(filler, count, width)));
                case LIST -> items = loadOffsets(filler, count, width);
                case NULL, FIXED_LIST, STRUCT -> {}
            }
            for (int i = 0; i < field.getChildren().size(); i++) {
                FieldVector child = target.getChildrenFromFields().get(i);
                load(field.getChildren().get(i), child);
                require(child.getValueCount() >= items, "has fewer items than its rows use");
                loose |= child.getValueCount() > items;
            }
            filler.finish();
        }
    }

    /// Returns the last offset.
    private long loadOffsets(Filler filler, int count, int width) {
        ArrowBuf buffer = next(count == 0 ? 0 : (count + 1L) * width);
        if (count == 0) {
            filler.offsets();
            return 0;
        }
        MemorySegment offsets = Buffers.view(buffer);
        long previous = 0;
        for (int i = 0; i <= count; i++) {
            long offset =
                    width == 4 ? offsets.getAtIndex(INT, i) : offsets.getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, i);
            require(offset >= previous, "has offsets that go backwards");
            loose |= i == 0 && offset > 0;
            previous = offset;
        }
        filler.share(buffer);
        return previous;
    }

    private void loadDictionary(DictionaryEncoding encoding, FieldVector target) {
        Field keyField = Field.nullable(column, encoding.getIndexType());
        FieldVector dictionary = dictionaries.get(encoding.getId());
        int size = dictionary == null ? 0 : dictionary.getValueCount();
        try (FieldVector vector = Vectors.build(keyField, target.getAllocator(), keys -> load(keyField, keys))) {
            var keys = new Slots(vector);
            List<Slots> values = dictionary == null ? List.of() : List.of(new Slots(dictionary));
            var picks = new Picks();
            for (int row = 0; row < keys.count(); row++) {
                if (keys.isNull(row)) {
                    picks.add(Picks.NULLS, 0, 1);
                } else {
                    long key = keys.integer(row);
                    require(key >= 0 && key < size, "has a key that is not in its dictionary");
                    buffers.reserve(values.getFirst().bytes((int) key).byteSize());
                    picks.add(0, (int) key, 1);
                }
            }
            Gather.into(target, values, picks);
        }
    }

    private void loadViews(FieldVector target, int count, boolean hasNulls) {
        MemorySegment validity = Buffers.view(next(hasNulls ? Bits.bytesFor(count) : 0));
        MemorySegment views = Buffers.view(next((long) count * VIEW_BYTES));
        require(nextView < header.variadicBufferCountsLength(), "lacks its count of buffers");
        var data = new ArrayList<MemorySegment>();
        for (long left = header.variadicBufferCounts(nextView++); left > 0; left--) {
            data.add(Buffers.view(next(0)));
        }
        IntFunction<MemorySegment> value = row -> {
            MemorySegment view = views.asSlice((long) row * VIEW_BYTES, VIEW_BYTES);
            int length = view.get(INT, 0);
            return length <= MAX_INLINE_VIEW
                    ? view.asSlice(4, length)
                    : data.get(view.get(INT, 8)).asSlice(view.get(INT, 12), length);
        };
        try (var filler = new Filler(target, count)) {
            MemorySegment valid = filler.bitmap();
            MemorySegment offsets = filler.offsets();
            long end = 0;
            for (int row = 0; row < count; row++) {
                if (hasNulls && !Bits.get(validity, row)) {
                    Bits.clear(valid, row);
                } else {
                    end += value.apply(row).byteSize();
                }
                filler.putEnd(offsets, row, end);
            }
            buffers.reserve(end);
            MemorySegment bytes = filler.buffer(end);
            for (int row = 0; row < count; row++) {
                if (Bits.get(valid, row)) {
                    bytes.asSlice(offsets.getAtIndex(INT, row)).copyFrom(value.apply(row));
                }
            }
            filler.finish();
        }
    }

    private void checkText(Slots text) {
        long first = text.start(0);
        if (Utf8.isAscii(text.data().asSlice(first, text.start(text.count()) - first))) {
            return;
        }
        for (int row = 0; row < text.count(); row++) {
            require(text.isNull(row) || Utf8.isValid(text.bytes(row)), "holds a string that is not UTF-8");
        }
    }

    private ArrowBuf next(long needed) {
        return buffers.next(needed, column);
    }

    private void require(boolean condition, String problem) {
        if (!condition) {
            throw Ipc.invalid("column '" + column + "' " + problem);
        }
    }
}
