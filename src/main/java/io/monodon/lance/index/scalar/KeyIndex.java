package io.monodon.lance.index.scalar;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.sort.BatchSorter;
import io.monodon.base.Execution;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.Segment;
import io.monodon.lance.index.SegmentBuild;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// A kind of index that finds exactly the rows whose keys lie in a set.
abstract class KeyIndex extends ScalarIndex {
    static final Field IDS = Field.notNullable("ids", new ArrowType.Int(64, false));

    KeyIndex(IndexKind kind, String detailsType, int formatVersion) {
        super(kind, "lance.table." + detailsType, formatVersion);
    }

    /// The `_rowid`s of a segment's rows with these keys, ascending. Null when they are more than `most`, so that
    /// a scan is quicker, or when the segment cannot tell.
    abstract long @Nullable [] find(Segment segment, KeyRanges wanted, long most, Execution execution);

    /// The keys in a batch of the column, beside the id of each one's row.
    Batch entries(FieldVector values, long[] rowIds, Field key, BufferAllocator allocator) {
        return Batches.build(
                2,
                rowIds.length,
                column -> column == 0
                        ? Vectors.share(values, key, allocator)
                        : Vectors.integers(IDS, rowIds.length, row -> rowIds[row], allocator));
    }

    /// Lends batches of keys and row ids, in the order of [#storedOrder]. The sort spills to disk.
    ///
    /// @param seen is lent each batch of the column as it is read
    final void forEachSorted(
            SegmentBuild build, Field key, BiConsumer<FieldVector, long[]> seen, Consumer<Batch> action) {
        var keys = List.of(storedOrder(key));
        var schema = new Schema(List.of(key, IDS));
        try (var sorter = new BatchSorter(schema, keys, Long.MAX_VALUE, BatchSorter.MEMORY_BYTES, build.execution())) {
            LongConsumer progress = progress(build, 0.8);
            build.forEachBatch((values, rowIds) -> {
                seen.accept(values, rowIds);
                sorter.add(entries(values, rowIds, key, build.execution().allocator()));
                progress.accept(rowIds.length);
            });
            Batches.forEach(Batches.stream(schema, sorter::next, () -> {}), action);
        }
    }

    /// How many of a segment's entries have the wanted keys, and how many it has in all.
    record Tally(long wanted, long entries) {}

    /// Null when counting would take about as long as finding. Only asked of a column that is no list.
    abstract @Nullable Tally count(Segment segment, KeyRanges wanted, Execution execution);
}
