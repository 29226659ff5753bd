package io.monodon.lance.dataset;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.lance.batch.Batch;
import io.monodon.lance.batch.BatchStream;
import io.monodon.lance.batch.Batches;
import io.monodon.lance.batch.LanceField;
import io.monodon.lance.batch.RowRanges;
import io.monodon.lance.encoding.ArrowValues;
import io.monodon.lance.encoding.Bytes;
import io.monodon.lance.encoding.VariableValues;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.file.Blob;
import io.monodon.lance.file.BlobColumn;
import io.monodon.lance.file.Blobs;
import io.monodon.lance.table.ExternalBlobs;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.RowAddress;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.PrimitiveIterator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// The blobs of one column in one version of a table. Queries show only their descriptors; this gives the bytes.
public final class TableBlobs {
    private static final long BATCH_BYTES = 8 << 20;
    private static final int BATCH_ROWS = 1024;
    private static final long PIECE_BYTES = 8 << 20;

    private final Snapshot snapshot;
    private final String column;
    /// The top-level field, with only the children that lead to the blob.
    private final LanceField field;

    /// @param column the name of a blob column, or a path to one through structs
    public TableBlobs(Snapshot snapshot, String column) {
        this.snapshot = snapshot;
        this.column = column;
        field = narrow(
                snapshot.schema().fields(),
                Sql.column(column, snapshot.schema().toArrow()).path());
    }

    private LanceField narrow(List<LanceField> siblings, List<String> path) {
        LanceField step = siblings.stream()
                .filter(sibling -> sibling.name().equals(path.getFirst()))
                .findFirst()
                .orElseThrow();
        if (Blobs.isBlob(step) != (path.size() == 1)) {
            throw ErrorCode.INVALID_INPUT.error("Column '" + column + "' is not a blob column");
        }
        return path.size() == 1
                ? step
                : step.withChildren(List.of(narrow(step.children(), path.subList(1, path.size()))));
    }

    /// The blob of the row with this `_rowid`, which the caller closes, or nothing if it is null.
    public Optional<Blob> open(long rowId) {
        return openAt(addressesOf(new long[] {rowId})[0]);
    }

    /// The same by `_rowaddr`.
    public Optional<Blob> openAt(long address) {
        TableFragment fragment = snapshot.manifest().findFragment(RowAddress.fragmentId(address));
        int offset = RowAddress.offset(address);
        if (fragment == null
                || offset < 0
                || offset >= fragment.physicalRows()
                || snapshot.deletions(fragment).contains(offset)) {
            throw noRow("address", address);
        }
        try (FragmentReader reader = snapshot.open(fragment)) {
            var blobs = new BlobColumn(field, reader::locate);
            return blobs.describe(RowRanges.of(offset, offset + 1L))
                    .getFirst()
                    .map(blob -> blobs.open(blob, ExternalBlobs.resolver(snapshot)));
        }
    }

    /// The whole blobs of some rows, in the order given, as one large binary column named as this one was asked for.
    /// An unknown row id fails here, before any blob is read.
    public BatchStream read(long[] rowIds, Execution execution) {
        PrimitiveIterator.OfLong addresses = Arrays.stream(addressesOf(rowIds)).iterator();
        Field result = Field.nullable(column, ArrowType.LargeBinary.INSTANCE);
        return Batches.stream(
                new Schema(List.of(result)),
                () -> addresses.hasNext() ? nextBatch(addresses, result, execution) : null,
                () -> {});
    }

    private Batch nextBatch(PrimitiveIterator.OfLong addresses, Field result, Execution execution) {
        try (var values = new VariableValues(Long.BYTES, execution.allocator())) {
            while (addresses.hasNext()
                    && values.count() < BATCH_ROWS
                    && values.data().size() < BATCH_BYTES) {
                execution.cancellation().check();
                Optional<Blob> blob = openAt(addresses.nextLong());
                blob.ifPresent(present -> copy(present, values.data()));
                values.validity().append(blob.isPresent());
                values.endValue();
            }
            return new Batch(List.of(ArrowValues.toVector(values, result, execution.allocator())), values.count());
        }
    }

    private static void copy(Blob blob, Bytes out) {
        try (blob) {
            out.expect(out.size() + blob.size());
            for (long offset = 0; offset < blob.size(); offset += PIECE_BYTES) {
                out.append(blob.read(offset, Math.min(PIECE_BYTES, blob.size() - offset)));
            }
        }
    }

    private long[] addressesOf(long[] rowIds) {
        long[] addresses = snapshot.addressesOf(rowIds);
        for (int i = 0; i < rowIds.length; i++) {
            if (addresses[i] == RowAddress.NONE) {
                throw noRow("id", rowIds[i]);
            }
        }
        return addresses;
    }

    private MonodonException noRow(String kind, long number) {
        return ErrorCode.INVALID_INPUT.error("Version %d has no row with the %s %s"
                .formatted(snapshot.version(), kind, Long.toUnsignedString(number)));
    }
}
