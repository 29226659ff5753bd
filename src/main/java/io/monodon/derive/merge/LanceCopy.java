package io.monodon.derive.merge;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Vectors;
import io.monodon.base.Execution;
import io.monodon.derive.diff.LanceRows;
import io.monodon.derive.diff.Places;
import io.monodon.derive.diff.VersionRows;
import io.monodon.derive.diff.Widening;
import io.monodon.derive.source.FragmentRows;
import io.monodon.lance.dataset.edit.MergeDraft;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.RowAddress;
import io.monodon.lance.table.rowids.Runs;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// Copies what a Lance merge takes from the branch into files of main.
record LanceCopy(
        Snapshot base, Snapshot main, Snapshot branch, MergedColumns columns, RowMerge rows, Execution execution) {
    /// The added columns that are not null in every row.
    List<Field> filledColumns() {
        return columns.added.stream()
                .filter(field -> branch.fragments().stream()
                        .anyMatch(fragment -> fragment.stores(branch.field(field.getName()))))
                .toList();
    }

    MergeDraft write(MergeDraft draft) {
        if (!columns.added.isEmpty()) {
            List<Field> filled = filledColumns();
            Places updated = rows.updatedOnMain();
            int step = step(new LanceRows(branch), branch, namesOf(filled));
            draft.addColumns(columns.added, namesOf(filled), fragment -> addedValues(fragment, filled, updated, step));
        }
        List<Field> fields = draft.schema().getFields();
        List<String> theirs = namesOf(fields).stream()
                .flatMap(name -> Stream.ofNullable(columns.onBranch.get(name)))
                .toList();
        // A replaced row keeps its values in the columns that main has added, but for those that must be computed anew.
        List<String> mine = namesOf(fields.stream()
                .filter(field -> !columns.onBranch.containsKey(field.getName()) && !MergedColumns.isComputed(field))
                .toList());
        long[] replaced = rows.updates().keys();
        int step = replaced.length == 0
                ? 1
                : Math.min(step(rows.branchRows(), branch, theirs), step(rows.mainRows(), main, mine));
        for (int start = 0; start < replaced.length; start += step) {
            int end = Math.min(start + step, replaced.length);
            long[] addresses = Arrays.copyOfRange(replaced, start, end);
            try (Batch taken = rows.branchRows()
                            .take(Arrays.copyOfRange(rows.updates().values(), start, end), theirs, execution);
                    Batch kept = rows.mainRows().take(addresses, mine, execution);
                    Batch merged = join(fields, taken, kept)) {
                draft.replace(addresses, merged);
            }
        }
        try (BatchStream inserted = rows.branchRows().read(rows.inserts(), theirs, execution)) {
            Batches.forEach(inserted, taken -> {
                try (Batch merged = join(fields, taken, new Batch(List.of(), 0))) {
                    draft.insert(merged);
                }
            });
        }
        draft.delete(rows.deletes().addresses().toArray());
        return draft;
    }

    private static List<String> namesOf(List<Field> fields) {
        return fields.stream().map(Field::getName).toList();
    }

    private static int step(VersionRows rows, Snapshot version, List<String> names) {
        return version.fragments().stream()
                .mapToInt(fragment -> rows.step(fragment.id(), names))
                .min()
                .orElse(FragmentRows.STEP_ROWS);
    }

    private Batch join(List<Field> fields, Batch taken, Batch kept) {
        return Batches.build(fields.size(), taken.rowCount(), i -> {
            Field field = fields.get(i);
            return Optional.ofNullable(columns.onBranch.get(field.getName()))
                    .map(taken::column)
                    .or(() -> kept.columns().stream()
                            .filter(column -> column.getName().equals(field.getName()))
                            .findFirst())
                    .map(values -> Widening.convert(values, field, execution.allocator()))
                    .orElseGet(() -> Vectors.nulls(field, taken.rowCount(), execution.allocator()));
        });
    }

    /// For each place in one of main's fragments, the values of the branch's row with the same id. A computed value is
    /// left out where main has updated the row.
    private BatchStream addedValues(TableFragment fragment, List<Field> fields, Places updated, int step) {
        Runs ids = main.rowIds(fragment);
        RoaringBitmap deleted = main.deletions(fragment);
        long firstNew = base.manifest().firstUnusedRowId();
        PrimitiveIterator.OfInt starts = IntStream.iterate(
                        0, start -> start < fragment.physicalRows(), start -> start + step)
                .iterator();
        Supplier<@Nullable Batch> next = () -> {
            if (!starts.hasNext()) {
                return null;
            }
            int start = starts.nextInt();
            long[] wanted = ids.get(RowRanges.of(start, Math.min(start + step, fragment.physicalRows())));
            long[] found = branch.addressesOf(wanted);
            Arrays.setAll(
                    found,
                    row -> wanted[row] < firstNew && !deleted.contains(start + row) ? found[row] : RowAddress.NONE);
            int[] unchanged = IntStream.range(0, found.length)
                    .map(row -> updated.contains(RowAddress.of(fragment.id(), start + row)) ? -1 : row)
                    .toArray();
            try (Batch values = rows.branchRows().take(found, namesOf(fields), execution)) {
                return Batches.build(
                        fields.size(),
                        found.length,
                        i -> MergedColumns.isComputed(fields.get(i))
                                ? Vectors.take(values.column(i), unchanged, execution.allocator())
                                : Vectors.share(values.column(i), fields.get(i), execution.allocator()));
            }
        };
        return Batches.stream(new Schema(fields), next, () -> {});
    }
}
