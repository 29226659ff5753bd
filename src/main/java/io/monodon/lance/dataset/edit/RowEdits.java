package io.monodon.lance.dataset.edit;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.base.Execution;
import io.monodon.base.Started;
import io.monodon.base.Workers;
import io.monodon.lance.dataset.Change;
import io.monodon.lance.dataset.ComputedValues;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import io.monodon.lance.expr.rules.WriteRestriction;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TransactionProto.Delete;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.proto.TransactionProto.Update;
import io.monodon.lance.query.AddressedRows;
import io.monodon.lance.query.Hits;
import io.monodon.lance.query.Lookups;
import io.monodon.lance.schema.Conform;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.DeletionFiles;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.Lineage;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.RowAddress;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// Rows deleted, replaced and inserted in one version. A replaced row is deleted where it was and written to a new
/// fragment, under the same row id if the table's are stable.
final class RowEdits implements AutoCloseable {
    private final Snapshot visible;
    private final Snapshot read;
    private final Attempt attempt;
    private final Execution execution;
    private final List<ComputedColumn> computed;
    private final FragmentWriter writer;
    private final SortedMap<Long, RoaringBitmap> removed = new TreeMap<>();
    private long inserted;
    private long updated;
    private long deleted;

    /// @param visible the version as the [Attempt] gives it
    RowEdits(Snapshot visible, Attempt attempt, Execution execution) {
        this.visible = visible;
        read = visible.whole();
        this.attempt = attempt;
        this.execution = execution;
        computed = ComputedColumn.of(read.schema());
        writer = new FragmentWriter(read, execution.allocator());
    }

    void delete(long[] addresses) {
        remove(addresses);
        deleted += addresses.length;
    }

    /// Sets some columns of the rows at the addresses. The others are copied as they are stored.
    void set(long[] addresses, Batch values) {
        Set<String> names = values.columns().stream().map(FieldVector::getName).collect(Collectors.toSet());
        checkUpdate(names);
        List<Field> fields = read.schema().toArrow().getFields();
        List<Expr.Column> kept = fields.stream()
                .filter(field -> !names.contains(field.getName()))
                .map(Expr.Column::new)
                .toList();
        var done = new AtomicInteger();
        try (var lookups = new Lookups(Hits.of(addresses), kept, read, execution)) {
            lookups.forEach(before -> {
                int first = done.getAndAdd(before.size());
                try (Batch rows = Batches.build(fields.size(), before.size(), i -> {
                    String name = fields.get(i).getName();
                    return names.contains(name)
                            ? Vectors.slice(values.column(name), first, before.size(), execution.allocator())
                            : Vectors.share(before.column(name), fields.get(i), execution.allocator());
                })) {
                    replace(before.hits().addresses(), rows);
                }
            });
        }
    }

    /// Fails unless these columns may be set.
    void checkUpdate(Set<String> columns) {
        Optional.ofNullable(attempt.restriction()).ifPresent(rules -> rules.checkUpdate(columns));
        for (ComputedColumn column : computed) {
            if (columns.contains(column.name())) {
                throw column.notWritable();
            }
        }
    }

    /// Fails unless new rows may be given these columns.
    void checkInsert(Set<String> columns) {
        Optional.ofNullable(attempt.restriction()).ifPresent(rules -> rules.checkInsert(columns));
    }

    /// Borrows the rows, which take the places of those at the addresses.
    void replace(long[] addresses, Batch rows) {
        if (computed.isEmpty()) {
            move(addresses, rows);
            return;
        }
        try (Batch carried = ComputedValues.carry(read, computed, addresses, rows, execution)) {
            move(addresses, carried);
        }
    }

    /// As [#replace], for rows whose computed values are right already.
    void move(long[] addresses, Batch rows) {
        remove(addresses);
        var moved = new AddressedRows(read, addresses);
        write(
                rows,
                read.manifest().stableRowIds()
                        ? new Lineage(moved.each(read::rowIds), moved.each(read::createdAt), null, new BitSet())
                        : null);
        updated += addresses.length;
    }

    /// Borrows the rows. Inserting after all replacements keeps both in one fragment.
    void insert(Batch rows) {
        write(rows, null);
        inserted += rows.rowCount();
    }

    private void write(Batch rows, @Nullable Lineage lineage) {
        List<LanceField> fields = read.schema().fields();
        for (int i = 0; i < fields.size(); i++) {
            Conform.checkNulls(
                    fields.get(i).toArrow(),
                    new Slots(rows.column(i)),
                    0,
                    rows.rowCount(),
                    fields.get(i).name());
        }
        WriteRestriction restriction = attempt.restriction();
        if (restriction != null) {
            restriction.checkRows(new Input(
                    rows.rowCount(), name -> rows.column(fields.indexOf(read.field(name))), execution.cancellation()));
        }
        writer.write(rows, lineage);
    }

    private void remove(long[] addresses) {
        for (long address : addresses) {
            if (attempt.restriction() != null && !isVisible(address)) {
                throw WriteRestriction.outside();
            }
            removed.computeIfAbsent(RowAddress.fragmentId(address), _ -> new RoaringBitmap())
                    .add(RowAddress.offset(address));
        }
    }

    private boolean isVisible(long address) {
        TableFragment fragment = visible.manifest().findFragment(RowAddress.fragmentId(address));
        return fragment != null && !visible.deletions(fragment).contains(RowAddress.offset(address));
    }

    Change asDelete(String predicate) {
        Delete.Builder delete = Delete.newBuilder().setPredicate(predicate);
        finish(delete::addChanged, delete::addRemovedIds);
        return new Change(Transaction.newBuilder().setDelete(delete).build(), false);
    }

    /// @param changed the columns whose values may differ in the replaced rows
    /// @param keyed see [Change]
    Change asUpdate(Set<String> changed, boolean keyed) {
        Started<Update.Builder> deleting = Workers.start(() -> {
            Update.Builder deletions = Update.newBuilder();
            finish(deletions::addChanged, deletions::addRemovedIds);
            return deletions;
        });
        try {
            List<Fragment> added = writer.finish();
            added.forEach(fragment -> fragment.getFilesList().forEach(attempt::wrote));
            Update.Builder update =
                    deleting.join().setMode(Update.Mode.MOVE_ROWS).addAllAdded(added);
            read.schema().fields().stream()
                    .filter(field ->
                            changed.contains(field.name()) || field.metadata().containsKey(ComputedColumn.KEY))
                    .flatMap(LanceField::flatten)
                    .forEach(field -> update.addChangedFields(field.id()));
            return new Change(Transaction.newBuilder().setUpdate(update).build(), keyed);
        } finally {
            deleting.discard(_ -> {});
        }
    }

    private void finish(Consumer<Fragment> changed, LongConsumer emptied) {
        attempt.counted(inserted, updated, deleted);
        removed.forEach((id, offsets) -> {
            TableFragment fragment = read.fragment(id);
            offsets.or(read.deletions(fragment));
            if (offsets.getCardinality() == fragment.physicalRows()) {
                emptied.accept(id);
            } else {
                changed.accept(DeletionFiles.write(read, fragment.stored(), offsets));
            }
        });
    }

    @Override
    public void close() {
        writer.close();
    }
}
