package io.monodon.lance.query;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.Workers;
import io.monodon.lance.encoding.ArrowValues;
import io.monodon.lance.encoding.VariableValues;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.file.BlobColumn;
import io.monodon.lance.file.blob.Blob;
import io.monodon.lance.file.blob.BlobBatch;
import io.monodon.lance.file.blob.BlobBatch.Place;
import io.monodon.lance.file.blob.BlobDescriptor;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.ExternalBlobs;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The blobs of one column in one version of a table. Queries show only their descriptors; this gives the bytes.
public final class TableBlobs {
    private static final long BATCH_BYTES = 8 << 20;
    private static final int BATCH_ROWS = 1024;
    private static final int REMOTE_READS_AT_ONCE = 16;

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
        snapshot.checkClear(field.name());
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
        try (var found = new Found()) {
            return found.locate(addressesOf(new long[] {rowId}))
                    .getFirst()
                    .map(place -> place.open(ExternalBlobs.resolver(snapshot)));
        }
    }

    /// The whole blobs of some rows, in the order given, as one large binary column named as this one was asked for.
    /// An unknown row id fails here, before any blob is read.
    public BatchStream read(long[] rowIds, Execution execution) {
        var reading =
                new Reading(addressesOf(rowIds), Field.nullable(column, ArrowType.LargeBinary.INSTANCE), execution);
        return Batches.stream(new Schema(List.of(reading.result)), reading::next, reading.found::close);
    }

    private int atOnce() {
        return snapshot.files().root().isRemote() ? REMOTE_READS_AT_ONCE : 1;
    }

    /// Finds where blobs lie, and keeps their fragments open until it is closed.
    private final class Found implements AutoCloseable {
        private final Queue<FragmentReader> readers = new ConcurrentLinkedQueue<>();

        /// Reads the descriptors of each fragment at once. A null blob has no place.
        List<Optional<Place>> locate(long[] addresses) {
            var rows = new AddressedRows(snapshot, addresses);
            var places =
                    new AtomicReferenceArray<List<Optional<Place>>>(rows.parts().size());
            Workers.forEach(places.length(), atOnce(), i -> {
                AddressedRows.Part part = rows.parts().get(i);
                FragmentReader reader = snapshot.open(part.fragment());
                readers.add(reader);
                places.set(i, new BlobColumn(field, reader::locate).locate(part.rows()));
            });
            return IntStream.range(0, addresses.length)
                    .mapToObj(row -> places.get(rows.partOf(row)).get(rows.placeOf(row)))
                    .toList();
        }

        @Override
        public void close() {
            readers.forEach(FragmentReader::close);
            readers.clear();
        }
    }

    private final class Reading {
        final Found found = new Found();
        final Field result;
        private final long[] addresses;
        private final Execution execution;
        private final Queue<Optional<Place>> ahead = new ArrayDeque<>();
        private int located;

        Reading(long[] addresses, Field result, Execution execution) {
            this.addresses = addresses;
            this.result = result;
            this.execution = execution;
        }

        @Nullable
        Batch next() {
            execution.cancellation().check();
            if (ahead.isEmpty() && located < addresses.length) {
                found.close();
                ahead.addAll(found.locate(
                        Arrays.copyOfRange(addresses, located, Math.min(addresses.length, located + BATCH_ROWS))));
                located += ahead.size();
            }
            var rows = new ArrayList<Optional<Place>>();
            for (long bytes = 0; !ahead.isEmpty() && bytes < BATCH_BYTES; ) {
                rows.add(ahead.remove());
                bytes += rows.getLast().map(place -> likelySize(place.blob())).orElse(0L);
            }
            return rows.isEmpty() ? null : batchOf(rows);
        }

        /// An object that is referred to whole can have any size, so it ends its batch.
        private static long likelySize(BlobDescriptor blob) {
            return blob.kind() == BlobDescriptor.Kind.EXTERNAL && blob.size() == 0 ? BATCH_BYTES : blob.size();
        }

        private Batch batchOf(List<Optional<Place>> rows) {
            try (var values = new VariableValues(Long.BYTES, execution.allocator())) {
                BlobBatch.read(rows, ExternalBlobs.resolver(snapshot), atOnce(), values);
                rows.forEach(row -> values.validity().append(row.isPresent()));
                return new Batch(List.of(ArrowValues.toVector(values, result, execution.allocator())), values.count());
            }
        }
    }

    private long[] addressesOf(long[] rowIds) {
        long[] addresses = snapshot.addressesOf(rowIds);
        for (int i = 0; i < rowIds.length; i++) {
            if (addresses[i] == RowAddress.NONE) {
                throw ErrorCode.INVALID_INPUT.error("Version %d has no row with the id %s"
                        .formatted(snapshot.version(), Long.toUnsignedString(rowIds[i])));
            }
        }
        return addresses;
    }
}
