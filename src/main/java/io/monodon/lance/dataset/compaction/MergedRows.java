package io.monodon.lance.dataset.compaction;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.lance.query.AddressedRows;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.Lineage;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;

/// The rows of a [RowLayout], in batches of bounded size that do not cross the ends of the new fragments.
public final class MergedRows implements BatchStream {
    private static final long BATCH_BYTES = 8 << 20;
    private static final int BATCH_ROWS = 65_536;

    /// Batches are sized by a file's mean row. Where its large rows lie together, this limit makes them shorter.
    private static final long MOST_BATCH_BYTES = 4 * BATCH_BYTES;

    private final Snapshot snapshot;
    private final RowLayout layout;
    private final int fragmentRows;
    private final BufferAllocator unlimited;
    private final BufferAllocator capped;
    private final Queue<Optional<Lineage>> lineages = new ConcurrentLinkedQueue<>();
    private final PeekableIntIterator numbers;
    private long left;
    private long given;
    private int step;
    private long lastLive = RowAddress.NONE;

    MergedRows(
            Snapshot snapshot,
            List<TableFragment> group,
            RowLayout layout,
            int fragmentRows,
            BufferAllocator allocator) {
        this.snapshot = snapshot;
        this.layout = layout;
        this.fragmentRows = fragmentRows;
        numbers = layout.rows().getIntIterator();
        left = layout.rows().getLongCardinality();
        step = rowsFor(RowSize.of(snapshot, group).whole());
        unlimited = allocator;
        capped = allocator.newChildAllocator("batch", 0, MOST_BATCH_BYTES);
    }

    /// A version's rows, without their lineage.
    public static BatchStream all(Snapshot snapshot, BufferAllocator allocator) {
        List<TableFragment> fragments = snapshot.fragments();
        if (snapshot.rowCount() == 0) {
            return Batches.stream(snapshot.schema().toArrow(), List.of());
        }
        RowOrder order = RowOrder.of(snapshot, fragments);
        var rows = new MergedRows(
                snapshot, fragments, new RowLayout(order, order.live(), 0), Integer.MAX_VALUE, allocator);
        return Batches.stream(
                rows.schema(),
                () -> {
                    rows.lineages.clear();
                    return rows.next();
                },
                rows::close);
    }

    private static int rowsFor(long rowBytes) {
        return Math.clamp(BATCH_BYTES / Math.max(1, rowBytes), 1, BATCH_ROWS);
    }

    @Override
    public Schema schema() {
        return snapshot.schema().toArrow();
    }

    @Override
    public @Nullable Batch next() {
        while (left > 0) {
            var wanted = new int[(int) Math.min(step, Math.min(left, fragmentRows - given % fragmentRows))];
            PeekableIntIterator ahead = numbers.clone();
            Arrays.setAll(wanted, _ -> ahead.next());
            try {
                Batch batch = read(wanted, wanted.length == 1 ? unlimited : capped);
                numbers.advanceIfNeeded(wanted[wanted.length - 1] + 1);
                left -= wanted.length;
                given += wanted.length;
                step = Math.min(2 * step, rowsFor(batch.byteSize() / wanted.length));
                return batch;
            } catch (OutOfMemoryException e) {
                if (wanted.length == 1) {
                    throw e;
                }
                step = wanted.length / 2;
            }
        }
        return null;
    }

    /// That of the earliest batch whose lineage has not been asked for.
    @Nullable
    Lineage nextLineage() {
        return lineages.remove().orElse(null);
    }

    private Batch read(int[] wanted, BufferAllocator allocator) {
        long[] addresses = layout.order().addresses(wanted);
        var blank = new BitSet();
        for (int row = 0; row < addresses.length; row++) {
            if (addresses[row] == RowAddress.NONE) {
                blank.set(row);
                addresses[row] = row == 0 ? lastLive : addresses[row - 1];
            }
        }
        var rows = new AddressedRows(snapshot, addresses);
        List<LanceField> fields = snapshot.schema().fields();
        Lineage lineage = snapshot.manifest().stableRowIds()
                ? new Lineage(
                        layout.order().followsIds()
                                ? Arrays.stream(wanted)
                                        .mapToLong(layout.order()::idOf)
                                        .toArray()
                                : rows.each(snapshot::rowIds),
                        rows.each(snapshot::createdAt),
                        rows.each(snapshot::updatedAt),
                        blank)
                : null;
        Batch batch = Batches.build(fields.size(), wanted.length, i -> column(rows, fields.get(i), blank, allocator));
        lineages.add(Optional.ofNullable(lineage));
        lastLive = addresses[addresses.length - 1];
        return batch;
    }

    private static FieldVector column(AddressedRows rows, LanceField field, BitSet blank, BufferAllocator allocator) {
        if (!RowSize.isEmptyWhenBlank(field)) {
            return rows.read(field, RowSize.isNullWhenBlank(field) ? blank : new BitSet(), allocator);
        }
        FieldVector values = rows.read(field, blank, allocator);
        // These nulls have no length.
        blank.stream().forEach(row -> BitVectorHelper.setBit(values.getValidityBuffer(), row));
        return values;
    }

    @Override
    public void close() {
        capped.close();
    }
}
