package io.monodon.lance.query;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.sort.BatchSorter;
import io.monodon.base.Execution;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.table.Snapshot;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Orders rows by some columns. It sorts only the keys and the addresses; other columns are read afterwards.
final class Sort extends RowSource {
    record Key(Expr.Column column, Query.Order order) {}

    private static final Field ADDRESS = SystemColumns.field(SystemColumns.ROW_ADDRESS);

    private final List<Key> keys;
    private final long wanted;
    private final Lookups lookups;
    private final Execution execution;
    private @Nullable BatchSorter sorter;
    private boolean scored;
    private int query;
    private Field measure = SystemColumns.DISTANCE;

    /// Gives at least the first `wanted` rows.
    Sort(RowSource input, List<Key> keys, long wanted, Snapshot snapshot, Execution execution) {
        super(List.of(input));
        this.keys = keys;
        this.wanted = wanted;
        this.execution = execution;
        lookups = new Lookups(input::next, keys.stream().map(Key::column).toList(), snapshot, execution);
    }

    @Override
    @Nullable
    Hits produce() {
        if (sorter == null) {
            var fields = new ArrayList<>(
                    keys.stream().map(key -> key.column().type()).toList());
            fields.addAll(List.of(ADDRESS, SystemColumns.DISTANCE));
            var filling = new BatchSorter(
                    new Schema(fields),
                    keys.stream()
                            .map(key -> new BatchSorter.Key(
                                    key.column().type(),
                                    key.order().ascending(),
                                    key.order().nullsFirst()))
                            .toList(),
                    wanted,
                    BatchSorter.MEMORY_BYTES,
                    execution);
            sorter = filling;
            lookups.forEach(lookup -> filling.add(keysOf(lookup)));
        }
        try (Batch batch = sorter.next()) {
            if (batch == null) {
                return null;
            }
            var addresses = new Slots(batch.column(keys.size()));
            MemorySegment distances =
                    new Slots(batch.columns().getLast()).data().asSlice(0, (long) Float.BYTES * batch.rowCount());
            return new Hits(
                    addresses.integers(batch.rowCount()),
                    scored ? distances.toArray(ValueLayout.JAVA_FLOAT_UNALIGNED) : null,
                    query,
                    measure);
        }
    }

    private Batch keysOf(Lookup lookup) {
        Hits hits = lookup.hits();
        scored = hits.distances() != null;
        query = hits.query();
        measure = hits.measure();
        BufferAllocator allocator = execution.allocator();
        return Batches.build(keys.size() + 2, hits.size(), i -> {
            if (i < keys.size()) {
                return lookup.input()
                        .vector(keys.get(i).column(), keys.get(i).column().type(), allocator);
            }
            return i == keys.size()
                    ? Vectors.integers(ADDRESS, hits.size(), row -> hits.addresses()[row], allocator)
                    : Vectors.floats(
                            SystemColumns.DISTANCE,
                            Objects.requireNonNullElse(hits.distances(), new float[hits.size()]),
                            allocator);
        });
    }

    @Override
    String describe() {
        return "Sort: by="
                + keys.stream()
                        .map(Key::order)
                        .map(order -> order.column()
                                + (order.ascending() ? "" : " DESC")
                                + (order.nullsFirst() ? " NULLS FIRST" : ""))
                        .toList();
    }

    @Override
    public void close() {
        if (sorter != null) {
            sorter.close();
        }
        lookups.close();
        super.close();
    }
}
