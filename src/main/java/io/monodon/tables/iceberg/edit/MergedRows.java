package io.monodon.tables.iceberg.edit;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.base.Execution;
import io.monodon.derive.diff.IcebergRows;
import io.monodon.derive.merge.RowMerge;
import io.monodon.iceberg.ToIceberg;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;

/// A merge's edits in the order in which [CopyOnWrite] takes them, with the branch's values read a batch at a time.
final class MergedRows implements Iterator<RowChange>, AutoCloseable {
    private final RowMerge merge;
    private final List<String> columns;
    private final Types.StructType type;
    private final Execution execution;
    private final long[] deletes;
    private final long[] updates;
    private final BatchStream inserts;
    private final Queue<Record> values = new ArrayDeque<>();
    private int deleted;
    private int updated;
    private long insertsLeft;

    MergedRows(RowMerge merge, List<String> columns, Types.StructType type, Execution execution) {
        this.merge = merge;
        this.columns = columns;
        this.type = type;
        this.execution = execution;
        deletes = merge.deletes().addresses().toArray();
        updates = merge.updates().keys();
        inserts = merge.branchRows().read(merge.inserts(), columns, execution);
        insertsLeft = merge.inserts().count();
    }

    @Override
    public boolean hasNext() {
        return deleted < deletes.length || updated < updates.length || insertsLeft > 0;
    }

    @Override
    public RowChange next() {
        if (deleted < deletes.length && (updated == updates.length || deletes[deleted] < updates[updated])) {
            long address = deletes[deleted++];
            return new RowChange.Delete(fileOf(address), RowAddress.offset(address));
        }
        if (updated < updates.length) {
            if (values.isEmpty()) {
                long[] sources = merge.updates().values();
                int step = merge.branchRows().step(RowAddress.fragmentId(sources[updated]), columns);
                long[] some = Arrays.copyOfRange(sources, updated, Math.min(updated + step, updates.length));
                convert(merge.branchRows().take(some, columns, execution));
            }
            long address = updates[updated++];
            return new RowChange.Update(fileOf(address), RowAddress.offset(address), values.remove());
        }
        while (values.isEmpty()) {
            convert(requireNonNull(inserts.next()));
        }
        insertsLeft--;
        return new RowChange.Insert(values.remove());
    }

    private String fileOf(long address) {
        return ((IcebergRows) merge.mainRows())
                .task(RowAddress.fragmentId(address))
                .file()
                .location();
    }

    private void convert(Batch rows) {
        try (rows) {
            new ToIceberg(false).forEach(inserts.schema(), rows, type, execution, values::add);
        }
    }

    @Override
    public void close() {
        inserts.close();
    }
}
