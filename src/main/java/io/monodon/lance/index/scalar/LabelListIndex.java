package io.monodon.lance.index.scalar;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Picks;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.SegmentBuild;
import io.monodon.lance.schema.LanceField;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// A bitmap index whose keys are the items of a list column. Its file also names the rows whose list is null.
final class LabelListIndex extends BitmapIndex {
    private static final String NULL_LISTS_KEY = "lance:label_list_nulls";

    LabelListIndex() {
        super(IndexKind.LABEL_LIST, "LabelListIndexDetails", 1);
    }

    @Override
    @Nullable
    Field keyType(LanceField column) {
        ArrowType type = column.toArrow().getType();
        boolean list = type instanceof ArrowType.List || type instanceof ArrowType.LargeList;
        return list && isKey(column.children().getFirst())
                ? column.children().getFirst().toArrow()
                : null;
    }

    @Override
    void write(SegmentBuild build) {
        var nullLists = new RowIdSet();
        write(
                build,
                (lists, rowIds) -> IntStream.range(0, rowIds.length)
                        .filter(lists::isNull)
                        .forEach(row -> nullLists.add(rowIds[row])),
                writer -> writer.putMetadata(
                        NULL_LISTS_KEY,
                        Integer.toString(writer.addGlobalBuffer(MemorySegment.ofArray(nullLists.encode())))));
    }

    @Override
    Batch entries(FieldVector values, long[] rowIds, Field key, BufferAllocator allocator) {
        var lists = new Slots(values);
        var items = new Picks();
        LongStream.Builder ids = LongStream.builder();
        for (int row = 0; row < rowIds.length; row++) {
            int length = lists.isNull(row) ? 0 : Math.toIntExact(lists.start(row + 1) - lists.start(row));
            items.add(0, Math.toIntExact(lists.start(row)), length);
            for (int i = 0; i < length; i++) {
                ids.add(rowIds[row]);
            }
        }
        try (FieldVector labels = Vectors.gather(key, values.getChildrenFromFields(), items, allocator)) {
            return super.entries(labels, ids.build().toArray(), key, allocator);
        }
    }
}
