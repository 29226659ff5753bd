package io.monodon.lance.dataset.edit;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.ipc.HeldRows;
import io.monodon.base.Execution;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import io.monodon.lance.query.Hits;
import io.monodon.lance.query.Lookup;
import io.monodon.lance.query.Lookups;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.Snapshot;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;

/// Applies a merge's clauses to rows whose matches are known.
record RowMerger(Snapshot table, MergePlan plan, RowEdits edits, Execution execution) {
    /// Deletes those of the table's unmatched rows that the clause's filter keeps.
    void delete(Hits unmatched) {
        Expr filter = plan.deleteFilter();
        if (filter == null) {
            edits.delete(unmatched.addresses());
            return;
        }
        try (var lookups = new Lookups(unmatched, List.of(filter), table.describingBlobs(), execution)) {
            lookups.forEach(lookup -> edits.delete(
                    lookup.hits().keep(lookup.input().matches(filter)).addresses()));
        }
    }

    void updateAndInsert(HeldRows source, KeyMatches matches) {
        if (plan.clauses().updateMatched()) {
            forEachNumbered(source, (rows, first) -> update(rows, first, matches));
        }
        if (plan.clauses().insertUnmatched()) {
            forEachNumbered(source, (rows, first) -> insert(rows, first, matches));
        }
    }

    /// Gives each batch with the number of its first row.
    private void forEachNumbered(HeldRows source, ObjIntConsumer<Batch> action) {
        var next = new AtomicInteger();
        source.forEach(rows -> {
            execution.cancellation().check();
            action.accept(rows, next.getAndAdd(rows.rowCount()));
        });
    }

    private void update(Batch source, int first, KeyMatches matches) {
        LongStream.Builder addresses = LongStream.builder();
        IntStream.Builder sourceRows = IntStream.builder();
        IntStream.range(0, source.rowCount())
                .forEach(row -> matches.forEachMatch(first + row, address -> {
                    addresses.add(address);
                    sourceRows.add(row);
                }));
        PrimitiveIterator.OfInt pairs = sourceRows.build().iterator();
        try (var lookups =
                new Lookups(Hits.of(addresses.build().toArray()), neededFromTable(), table.whole(), execution)) {
            lookups.forEach(target -> {
                var rows = new int[target.size()];
                Arrays.setAll(rows, _ -> pairs.nextInt());
                try (Batch paired = Batches.take(source, rows, execution.allocator())) {
                    update(paired, target);
                }
            });
        }
    }

    /// The columns that a matched row keeps, and those that the clause's filter reads.
    private List<Expr> neededFromTable() {
        Set<String> filtered = Expr.columnNames(plan.updateFilter()).collect(Collectors.toSet());
        return table.whole().schema().toArrow().getFields().stream()
                .filter(field -> !plan.sourceNames().contains(field.getName())
                        || filtered.contains(MergePlan.TARGET + field.getName()))
                .<Expr>map(Expr.Column::new)
                .toList();
    }

    private void update(Batch source, Lookup target) {
        Function<String, FieldVector> qualified = name -> name.startsWith(MergePlan.SOURCE)
                ? plan.column(source, name.substring(MergePlan.SOURCE.length()))
                : target.column(name.substring(MergePlan.TARGET.length()));
        Expr filter = plan.updateFilter();
        var kept = new BitSet();
        kept.set(0, target.size());
        if (filter != null) {
            kept.and(new Input(target.size(), qualified, execution.cancellation()).matches(filter));
        }
        int[] rows = kept.stream().toArray();
        List<LanceField> fields = table.whole().schema().fields();
        try (Batch merged = Batches.build(fields.size(), rows.length, i -> {
            String name = fields.get(i).name();
            return pick(plan.sourceNames().contains(name) ? plan.column(source, name) : target.column(name), rows);
        })) {
            edits.replace(target.hits().keep(kept).addresses(), merged);
        }
    }

    private void insert(Batch source, int first, KeyMatches matches) {
        int[] rows = IntStream.range(0, source.rowCount())
                .filter(row -> !matches.isMatched(first + row))
                .toArray();
        List<Field> fields = table.whole().schema().toArrow().getFields();
        try (Batch inserted = Batches.build(
                fields.size(),
                rows.length,
                i -> plan.sourceNames().contains(fields.get(i).getName())
                        ? pick(plan.column(source, fields.get(i).getName()), rows)
                        : Vectors.nulls(fields.get(i), rows.length, execution.allocator()))) {
            edits.insert(inserted);
        }
    }

    /// Some ascending rows of a vector, without a copy when they are all of them.
    private FieldVector pick(FieldVector vector, int[] rows) {
        return rows.length == vector.getValueCount()
                ? Vectors.share(vector, vector.getField(), execution.allocator())
                : Vectors.take(vector, rows, execution.allocator());
    }
}
