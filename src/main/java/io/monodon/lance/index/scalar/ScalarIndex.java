package io.monodon.lance.index.scalar;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Any;
import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.LogicalTypes;
import io.monodon.arrow.RowRanges;
import io.monodon.arrow.sort.BatchSorter;
import io.monodon.arrow.value.Ordering;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.file.FileReader;
import io.monodon.lance.index.Coverage;
import io.monodon.lance.index.IndexBuilder;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.IndexedColumn;
import io.monodon.lance.index.Segment;
import io.monodon.lance.index.SegmentBuild;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// A kind of index that serves filters.
public abstract class ScalarIndex implements IndexBuilder {
    private final IndexKind kind;
    private final String detailsType;
    private final int formatVersion;

    /// @param detailsType the full name of the message by which a manifest marks this kind
    ScalarIndex(IndexKind kind, String detailsType, int formatVersion) {
        this.kind = kind;
        this.detailsType = detailsType;
        this.formatVersion = formatVersion;
    }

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

    /// The last format version that is read. The one after ours has the same files, with addresses for row ids.
    int newestVersion() {
        return formatVersion + 1;
    }

    boolean reads(Segment segment) {
        return segment.detailsType().equalsIgnoreCase(detailsType.substring(detailsType.lastIndexOf('.') + 1))
                && segment.stored().getFormatVersion() <= newestVersion()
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
        int version = build.byAddress() ? newestVersion() : formatVersion;
        if (build.siblings().stream().anyMatch(sibling -> sibling.stored().getFormatVersion() != version)) {
            throw new UnlikeSiblings();
        }
        write(build);
        return new Built(Any.newBuilder().setTypeUrl("/" + detailsType).build(), version);
    }

    @Override
    public Optional<IndexRequest> recover(Segment segment) {
        return reads(segment)
                ? Optional.of(new IndexRequest(segment.name(), segment.column().name(), kind, parameters(segment)))
                : Optional.empty();
    }

    /// The options with which a segment was built.
    Map<String, String> parameters(Segment segment) {
        return Map.of();
    }

    /// The best index of this kind on a column.
    final Optional<Coverage> on(List<String> column, Snapshot snapshot) {
        return IndexedColumn.at(column, snapshot.schema())
                .flatMap(found -> Coverage.best(snapshot, found.field().id(), this::reads));
    }

    /// How a plan names an index.
    final String label(Coverage index) {
        return index.segments().getFirst().name() + " (" + kind + ")";
    }

    /// The keys' type as a column of an index file.
    final Field keyField(IndexedColumn column, String name) {
        return Field.nullable(name, requireNonNull(keyType(column.field())).getType());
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
    static FieldVector read(FileReader file, Field field, RowRanges rows, Execution execution) {
        execution.cancellation().check();
        String name = field.getName();
        ArrowType type = field.getType();
        if (file.schema()
                .find(name)
                .filter(stored -> stored.toArrow().getType().equals(type))
                .isEmpty()) {
            throw ErrorCode.UNSUPPORTED.error("An index file has no column '" + name + "' of the type " + type);
        }
        return file.column(name).read(rows, execution.allocator());
    }

    static Batch read(FileReader file, List<Field> fields, RowRanges rows, Execution execution) {
        return Batches.build(fields.size(), rows.rowCount(), i -> read(file, fields.get(i), rows, execution));
    }

    /// Takes the size of each batch that is read, where reading them all is this share of the build.
    static LongConsumer progress(SegmentBuild build, double share) {
        var read = new AtomicLong();
        long rows = build.rowCount();
        return more -> build.progress().accept(share * read.addAndGet(more) / rows);
    }
}
