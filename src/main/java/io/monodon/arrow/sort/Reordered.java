package io.monodon.arrow.sort;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Gather;
import io.monodon.arrow.Picks;
import io.monodon.arrow.ReusedBuffer;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// All rows of a stream, held so that any stretch of them can be taken in another order. Columns of fixed width are
/// put in that order as they arrive, and the others when they are taken.
public final class Reordered implements AutoCloseable {
    private static final int STRETCH_BITS = 8;

    private final BufferAllocator allocator;

    private final List<Field> fields;
    private final @Nullable Scatter[] scattered;
    /// For each other column, its vector in each batch.
    private final List<List<Slots>> held;

    private final List<ReusedBuffer> taken;
    private int[] order = {};

    /// Where each batch ends.
    private int[] ends = {};
    /// The batch in which each stretch of rows begins, which is quicker than searching for every row.
    private int[] firstBatches = {};

    private long byteSize;

    public Reordered(Schema schema, BufferAllocator allocator) {
        this.allocator = allocator;
        fields = schema.getFields();
        scattered = new Scatter[fields.size()];
        held = Stream.<List<Slots>>generate(ArrayList::new).limit(fields.size()).toList();
        taken = Stream.generate(ReusedBuffer::new).limit(fields.size()).toList();
    }

    /// Replaces the rows, in the same memory where it can.
    ///
    /// @param order for each place, the number of the row that goes there; the stream has as many rows
    public void fill(BatchStream rows, int[] order) {
        dropHeld();
        for (int i = 0; i < scattered.length; i++) {
            if (Scatter.suits(fields.get(i))) {
                var column = new Scatter(fields.get(i), order.length, allocator, scattered[i]);
                try (Scatter _ = scattered[i]) {
                    scattered[i] = column;
                }
            }
        }
        this.order = order;
        firstBatches = new int[(order.length >> STRETCH_BITS) + 1];
        byteSize = 0;
        ends = read(rows);
    }

    private int[] read(BatchStream rows) {
        var places = new int[order.length];
        for (int place = 0; place < order.length; place++) {
            places[order[place]] = place;
        }
        var ends = new ArrayList<Integer>();
        Batches.forEach(rows, batch -> {
            int first = ends.isEmpty() ? 0 : ends.getLast();
            int end = first + batch.rowCount();
            keep(batch, places, first);
            Arrays.fill(
                    firstBatches,
                    Math.ceilDiv(first, 1 << STRETCH_BITS),
                    Math.ceilDiv(end, 1 << STRETCH_BITS),
                    ends.size());
            ends.add(end);
        });
        // A place that no row filled would show whatever its memory held before.
        if (ends.isEmpty() || ends.getLast() != order.length) {
            throw new IllegalStateException("The stream has fewer than " + order.length + " rows");
        }
        return ends.stream().mapToInt(end -> end).toArray();
    }

    private void keep(Batch batch, int[] places, int first) {
        byteSize += batch.byteSize();
        for (int i = 0; i < fields.size(); i++) {
            Scatter column = scattered[i];
            if (column == null) {
                held.get(i).add(new Slots(Vectors.share(batch.column(i), fields.get(i), allocator)).lookForNulls());
            } else {
                column.put(new Slots(batch.column(i)), places, first, batch.rowCount());
            }
        }
    }

    public Batch take(int start, int count) {
        Picks picks = Arrays.asList(scattered).contains(null) ? pick(start, count) : new Picks();
        return Batches.build(fields.size(), count, i -> {
            Scatter column = scattered[i];
            return column == null
                    ? Vectors.build(
                            fields.get(i), allocator, target -> Gather.into(target, held.get(i), picks, taken.get(i)))
                    : column.slice(start, count);
        });
    }

    private Picks pick(int start, int count) {
        var picks = new Picks(count);
        for (int place = start; place < start + count; place++) {
            int row = order[place];
            int source = firstBatches[row >> STRETCH_BITS];
            while (ends[source] <= row) {
                source++;
            }
            picks.add(source, source == 0 ? row : row - ends[source - 1], 1);
        }
        return picks;
    }

    public long byteSize() {
        return byteSize;
    }

    /// Frees the memory. It may be filled again.
    @Override
    public void close() {
        Stream.of(scattered).filter(Objects::nonNull).forEach(Scatter::close);
        Arrays.fill(scattered, null);
        taken.forEach(ReusedBuffer::close);
        dropHeld();
    }

    private void dropHeld() {
        for (List<Slots> column : held) {
            column.forEach(slots -> slots.vector().close());
            column.clear();
        }
    }
}
