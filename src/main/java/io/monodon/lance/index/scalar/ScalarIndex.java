package io.monodon.lance.index.scalar;

import com.google.protobuf.Any;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.batch.Batch;
import io.monodon.lance.batch.Batches;
import io.monodon.lance.batch.LanceField;
import io.monodon.lance.batch.LogicalTypes;
import io.monodon.lance.batch.RowRanges;
import io.monodon.lance.batch.Vectors;
import io.monodon.lance.expr.BatchSorter;
import io.monodon.lance.expr.Ordering;
import io.monodon.lance.file.Blobs;
import io.monodon.lance.file.FileReader;
import io.monodon.lance.index.IndexBuilder;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.IndexedColumn;
import io.monodon.lance.index.Segment;
import io.monodon.lance.index.SegmentBuild;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// A kind of index that finds exactly the rows whose keys lie in a set.
public abstract class ScalarIndex implements IndexBuilder {
    static final Field IDS = Field.notNullable("ids", new ArrowType.Int(64, false));

    private final IndexKind kind;
    private final String detailsType;
    private final int formatVersion;

    ScalarIndex(IndexKind kind, String detailsType, int formatVersion) {
        this.kind = kind;
        this.detailsType = detailsType;
        this.formatVersion = formatVersion;
    }

    /// The `_rowid`s of a segment's rows with these keys, ascending. Null when they are more than `most`, so that
    /// a scan is quicker, or when the segment cannot tell.
    abstract long @Nullable [] find(Segment segment, KeyRanges wanted, long most, Execution execution);

    abstract void write(SegmentBuild build);

    /// The type of the keys that this kind takes from a column, or null if it cannot index the column.
    @Nullable
    Field keyType(LanceField column) {
        return isKey(column) ? column.toArrow() : null;
    }

    static boolean isKey(LanceField field) {
        return !field.toArrow().getType().isComplex()
                && field.toArrow().getDictionary() == null
                && !Set.of("null", LogicalTypes.JSON).contains(field.logicalType())
                && Blobs.described(field).equals(field);
    }

    IndexKind kind() {
        return kind;
    }

    boolean reads(Segment segment) {
        return segment.detailsType().equalsIgnoreCase(detailsType)
                && segment.stored().getFormatVersion() <= formatVersion
                && keyType(segment.column().field()) != null;
    }

    @Override
    public Set<IndexKind> kinds() {
        return Set.of(kind);
    }

    @Override
    public void check(IndexRequest request, IndexedColumn column) {
        if (keyType(column.field()) == null) {
            throw ErrorCode.INVALID_INPUT.error("Column '%s' has the type %s, which a %s index cannot hold"
                    .formatted(column.name(), column.field().logicalType(), kind));
        }
    }

    @Override
    public Built build(SegmentBuild build) {
        write(build);
        return new Built(
                Any.newBuilder().setTypeUrl("/lance.table." + detailsType).build(), formatVersion);
    }

    @Override
    public Optional<IndexRequest> recover(Segment segment) {
        return reads(segment)
                ? Optional.of(new IndexRequest(segment.name(), segment.column().name(), kind, Map.of()))
                : Optional.empty();
    }

    /// The keys' type as a column of an index file.
    Field keyField(SegmentBuild build, String name) {
        return Field.nullable(
                name, Objects.requireNonNull(keyType(build.column().field())).getType());
    }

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
            var read = new AtomicLong();
            long rows = build.rowCount();
            build.forEachBatch((values, rowIds) -> {
                seen.accept(values, rowIds);
                sorter.add(entries(values, rowIds, key, build.execution().allocator()));
                build.progress().accept(0.8 * read.addAndGet(rowIds.length) / rows);
            });
            Batches.forEach(Batches.stream(schema, sorter::next, () -> {}), action);
        }
    }

    /// Lance puts nulls first and orders floats by their bits: `-0.0` is below `0.0`, and a NaN with the sign bit is
    /// least.
    static BatchSorter.Key storedOrder(Field key) {
        Ordering.Rank bits = (column, row) -> Ordering.rankOfBits(Double.doubleToRawLongBits(column.real(row)));
        return key.getType() instanceof ArrowType.FloatingPoint
                ? new BatchSorter.Key(
                        (left, i, right, j) -> Long.compare(bits.of(left, i), bits.of(right, j)), bits, true, true)
                : new BatchSorter.Key(key, true, true);
    }

    /// Reads a column of an index file, which must have the expected type.
    static FieldVector read(FileReader file, String name, ArrowType type, RowRanges rows, Execution execution) {
        execution.cancellation().check();
        if (file.schema()
                .find(name)
                .filter(field -> field.toArrow().getType().equals(type))
                .isEmpty()) {
            throw ErrorCode.UNSUPPORTED.error("An index file has no column '" + name + "' of the type " + type);
        }
        return file.column(name).read(rows, execution.allocator());
    }

    final FieldVector readKeys(Segment segment, FileReader file, String name, RowRanges rows, Execution execution) {
        Field key = Objects.requireNonNull(keyType(segment.column().field()));
        return read(file, name, key.getType(), rows, execution);
    }
}
