package io.monodon.lance.dataset.edit;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Picks;
import io.monodon.arrow.RowKeys;
import io.monodon.arrow.Slots;
import io.monodon.arrow.ipc.HeldRows;
import io.monodon.base.Execution;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.query.Hits;
import io.monodon.lance.query.Lookups;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.RowSource;
import io.monodon.lance.query.SystemColumns;
import io.monodon.lance.table.Snapshot;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Matches a merge's source rows with the table's by key. When the source's keys outgrow the memory, both sides are
/// first split on disk by a hash of the key, and matched a share at a time.
record KeyJoin(Snapshot table, MergePlan plan, RowEdits edits, Execution execution) {
    /// Up to this many source keys become a filter, which runs on all cores.
    private static final int LISTED_KEYS = 100_000;

    private static final int MOST_SHARES = 256;
    private static final Field ADDRESS = Field.notNullable("address", new ArrowType.Int(Long.SIZE, true));

    void run(HeldRows source, long memoryBytes) {
        var keyBytes = new AtomicLong(source.rowCount() * KeyMatches.BYTES_PER_KEY);
        forEachKeys(source, keys -> keyBytes.addAndGet(keys.byteSize()));
        int count = Math.clamp(Math.ceilDiv(keyBytes.get(), memoryBytes), 1, MOST_SHARES);
        if (count == 1) {
            join(source, action -> scan(source, action));
            return;
        }
        var fields = new ArrayList<>(plan.keyFields());
        fields.add(ADDRESS);
        List<HeldRows> sources = shares(plan.source(), count);
        List<HeldRows> targets = shares(new Schema(fields), count);
        try {
            source.forEach(rows -> {
                try (Batch keys = plan.keysOf(rows, execution)) {
                    split(rows, keys.columns(), sources);
                }
            });
            scan(
                    source,
                    rows -> split(rows, rows.columns().subList(0, plan.keys().size()), targets));
            for (int share = 0; share < count; share++) {
                join(sources.get(share), targets.get(share)::forEach);
            }
        } finally {
            Stream.concat(sources.stream(), targets.stream()).forEach(HeldRows::close);
        }
    }

    private List<HeldRows> shares(Schema schema, int count) {
        return Stream.generate(() -> new HeldRows(schema, 0, execution.allocator()))
                .limit(count)
                .toList();
    }

    private void split(Batch rows, List<FieldVector> keys, List<HeldRows> shares) {
        var rowKeys = new RowKeys(keys);
        List<Picks> picks = Stream.generate(Picks::new).limit(shares.size()).toList();
        for (int row = 0; row < rows.rowCount(); row++) {
            // The high bits choose, since each share's own hash table uses the low ones.
            long hash = Integer.toUnsignedLong(rowKeys.of(row).hashCode() * 0x9E3779B9);
            picks.get((int) ((hash * shares.size()) >>> Integer.SIZE)).add(0, row, 1);
        }
        for (int share = 0; share < shares.size(); share++) {
            try (Batch part = Batches.gather(List.of(rows), picks.get(share), execution.allocator())) {
                shares.get(share).add(part);
            }
        }
    }

    /// `target` lends batches of the table's keys, each followed by its row's address.
    private void join(HeldRows source, Consumer<Consumer<Batch>> target) {
        MergeClauses clauses = plan.clauses();
        var matches = new KeyMatches(
                Math.toIntExact(source.rowCount()), clauses.updateMatched() || clauses.insertUnmatched());
        forEachKeys(source, keys -> matches.addSource(keys, plan.keys()));
        var merger = new RowMerger(table, plan, edits, execution);
        target.accept(rows -> {
            var addresses = new Slots(rows.columns().getLast());
            Hits hits = Hits.of(addresses.integers(rows.rowCount()));
            BitSet unmatched =
                    matches.addTarget(rows.columns().subList(0, plan.keys().size()), hits.addresses());
            if (clauses.deleteMissing()) {
                merger.delete(hits.keep(unmatched));
            }
        });
        merger.updateAndInsert(source, matches);
    }

    private void scan(HeldRows source, Consumer<Batch> action) {
        List<Expr> values = new ArrayList<>(plan.keys());
        values.add(Sql.column(SystemColumns.ROW_ADDRESS, SystemColumns.with(table)));
        List<Field> fields = values.stream().map(Expr::type).toList();
        try (RowSource rows = Queries.matching(table, candidates(source), execution);
                var lookups = new Lookups(rows::next, values, table, execution)) {
            lookups.forEach(lookup -> {
                try (Batch keys = lookup.input().batch(values, fields, execution.allocator())) {
                    action.accept(keys);
                }
            });
        }
    }

    /// A filter that keeps every row of the table that the merge can touch, or null for all rows.
    private @Nullable Expr candidates(HeldRows source) {
        if (plan.clauses().deleteMissing() || source.rowCount() > LISTED_KEYS) {
            return null;
        }
        var terms = new ArrayList<Expr>();
        for (int i = 0; i < plan.keys().size(); i++) {
            int key = i;
            if (plan.keys().get(key).type().getChildren().isEmpty()) {
                var constants = new ArrayList<Expr>();
                forEachKeys(source, keys -> constants.addAll(Sql.constants(keys.column(key))));
                terms.add(Sql.in(plan.keys().get(key), constants));
            }
        }
        return terms.isEmpty() ? null : new Expr.Junction(true, terms);
    }

    private void forEachKeys(HeldRows source, Consumer<Batch> action) {
        source.forEach(rows -> {
            execution.cancellation().check();
            try (Batch keys = plan.keysOf(rows, execution)) {
                action.accept(keys);
            }
        });
    }
}
