package io.monodon.lance.index;

import io.monodon.arrow.RowRanges;
import io.monodon.base.Execution;
import io.monodon.lance.file.ColumnReader;
import io.monodon.lance.file.FileWriter;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.IndexUpkeep;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.RowAddress;
import io.monodon.storage.ObjectStore;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.DoubleConsumer;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Schema;

/// The making of one segment: which rows go in, and where its files go.
///
/// @param siblings the segments of the same index that stay, whose model a builder may reuse
/// @param folder the segment's own folder, empty at first
/// @param progress takes the share of the work that is done, from 0 to 1
public record SegmentBuild(
        IndexRequest request,
        IndexedColumn column,
        Snapshot snapshot,
        List<TableFragment> fragments,
        List<Segment> siblings,
        ObjectStore folder,
        Execution execution,
        DoubleConsumer progress) {
    private static final long BATCH_BYTES = 8 << 20;
    private static final int BATCH_ROWS = 65_536;

    /// Takes the column's values at some rows of a fragment. The vector is lent.
    public interface RowsConsumer {
        void accept(FieldVector values, TableFragment fragment, RowRanges rows);
    }

    /// The live rows, those with a null included.
    public long rowCount() {
        return fragments.stream().mapToLong(TableFragment::liveRows).sum();
    }

    /// Whether its entries are row addresses and not `_rowid`s. Lance takes all of an index's segments to be alike.
    public boolean byAddress() {
        return !siblings.isEmpty()
                && IndexUpkeep.holdsAddresses(siblings.getFirst().stored());
    }

    /// Reads the live rows in order, a batch at a time, with the entry of each. The vector is lent.
    public void forEachBatch(BiConsumer<FieldVector, long[]> action) {
        forEachRows((values, fragment, rows) -> action.accept(
                values,
                byAddress()
                        ? rows.stream()
                                .map(offset -> RowAddress.of(fragment.id(), (int) offset))
                                .toArray()
                        : snapshot.rowIds(fragment).get(rows)));
    }

    /// Reads the live rows in order, a batch at a time.
    public void forEachRows(RowsConsumer action) {
        for (TableFragment fragment : fragments) {
            try (FragmentReader reader = snapshot.open(fragment)) {
                ColumnReader stored = reader.column(column.toRead());
                long step = Math.clamp(BATCH_BYTES / Math.max(1, stored.bytesPerRow()), 1, BATCH_ROWS);
                for (long start = 0; start < fragment.physicalRows(); start += step) {
                    RowRanges rows =
                            snapshot.liveRows(fragment, start, Math.min(start + step, fragment.physicalRows()));
                    if (rows.rowCount() > 0) {
                        try (FieldVector values = read(stored, rows)) {
                            action.accept(values, fragment, rows);
                        }
                    }
                }
            }
        }
    }

    /// The values at some rows of a fragment, as for a sample. The caller closes the vector.
    public FieldVector read(TableFragment fragment, RowRanges rows) {
        try (FragmentReader reader = snapshot.open(fragment)) {
            return read(reader.column(column.toRead()), rows);
        }
    }

    private FieldVector read(ColumnReader stored, RowRanges rows) {
        execution.cancellation().check();
        try (FieldVector whole = stored.read(rows, execution.allocator())) {
            return column.valuesIn(whole, execution);
        }
    }

    /// Starts one of the segment's files, in the table's file version.
    public FileWriter create(String name, Schema schema) {
        return new FileWriter(
                folder, name, LanceSchema.of(schema), snapshot.manifest().fileVersion(), execution.allocator());
    }
}
