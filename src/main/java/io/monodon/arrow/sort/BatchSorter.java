package io.monodon.arrow.sort;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.arrow.Picks;
import io.monodon.arrow.Slots;
import io.monodon.arrow.ipc.SpillFile;
import io.monodon.arrow.value.Ordering;
import io.monodon.base.Execution;
import io.monodon.base.RadixSort;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// A stable sort of batches by their first columns, in bounded memory. Rows that cannot be among the first `wanted`
/// are dropped as they come. What still outgrows the memory goes to disk in sorted runs, which are then merged.
public final class BatchSorter implements AutoCloseable {
    public static final long MEMORY_BYTES = 64L << 20;

    private static final int RUN_BATCH_BYTES = 128 << 10;
    private static final int RUN_BATCH_ROWS = 16_384;

    /// How one column is sorted.
    public record Key(Ordering.OfRows ordering, Ordering.Rank rank, boolean ascending, boolean nullsFirst) {
        public Key(Field type, boolean ascending, boolean nullsFirst) {
            this(Ordering.ofRows(type), Ordering.rank(type), ascending, nullsFirst);
        }

        long rankOf(Ordering.Rank by, Slots column, int row) {
            if (column.isNull(row)) {
                return nullsFirst ? Long.MIN_VALUE : Long.MAX_VALUE;
            }
            return ascending ? by.of(column, row) : ~by.of(column, row);
        }
    }

    private final Schema schema;
    private final List<Key> orders;
    private final long wanted;
    private final long memoryBytes;
    private final Execution execution;
    private final List<Batch> held = new ArrayList<>();
    private final List<Run> runs = new ArrayList<>();
    private @Nullable PriorityQueue<Run> merging;
    /// The keys of the held batch whose last row is the worst that is still wanted.
    private Slots @Nullable [] bar;
    private long heldBytes;
    private long heldRows;

    public BatchSorter(Schema schema, List<Key> orders, long wanted, long memoryBytes, Execution execution) {
        this.schema = Fields.rewrite(schema, field -> Fields.withDictionary(field, null));
        this.orders = orders;
        this.wanted = wanted;
        this.memoryBytes = memoryBytes;
        this.execution = execution;
    }

    /// Takes over a batch.
    public void add(Batch batch) {
        hold(bar == null ? batch : aboveBar(batch, bar));
        if (heldBytes > memoryBytes || heldRows / 2 > wanted) {
            Batch sorted = sortHeld();
            if (sorted.byteSize() > memoryBytes / 2) {
                try (BatchStream pieces = pieces(sorted)) {
                    runs.add(new Run(SpillFile.of(pieces, execution.allocator())));
                }
            } else {
                hold(sorted);
                bar = wanted > 0 && sorted.rowCount() == wanted ? keys(sorted) : null;
            }
        }
    }

    private void hold(Batch batch) {
        held.add(batch);
        heldBytes += batch.byteSize();
        heldRows += batch.rowCount();
    }

    private Batch aboveBar(Batch batch, Slots[] worst) {
        try (batch) {
            Slots[] keys = keys(batch);
            int[] rows = IntStream.range(0, batch.rowCount())
                    .filter(row -> compare(keys, row, worst, (int) wanted - 1) < 0)
                    .toArray();
            return Batches.take(batch, rows, execution.allocator());
        }
    }

    private Batch sortHeld() {
        try (Batch all = Batches.concat(held, execution.allocator())) {
            release();
            Slots[] keys = keys(all);
            var rows = new int[all.rowCount()];
            Arrays.setAll(rows, row -> row);
            sortByRank(orders.getFirst().rank(), keys, rows, 0, rows.length);
            return Batches.take(all, Arrays.copyOf(rows, (int) Math.min(wanted, rows.length)), execution.allocator());
        }
    }

    private void sortByRank(Ordering.Rank rank, Slots[] keys, int[] rows, int start, int end) {
        Key first = orders.getFirst();
        int[] unsorted = Arrays.copyOfRange(rows, start, end);
        var ranks = new long[unsorted.length];
        Arrays.setAll(ranks, i -> first.rankOf(rank, keys[0], unsorted[i]));
        int[] positions = RadixSort.sortWithPositions(ranks);
        for (int i = 0; i < positions.length; i++) {
            rows[start + i] = unsorted[positions[i]];
        }
        Ordering.Rank finer = rank.finer();
        for (int from = 0, to = 0; from < ranks.length && start + from < wanted; from = to) {
            while (to < ranks.length && ranks[to] == ranks[from]) {
                to++;
            }
            sortTies(finer, keys, rows, start + from, start + to);
        }
    }

    private void sortTies(Ordering.@Nullable Rank finer, Slots[] keys, int[] rows, int from, int to) {
        int next = from + 1;
        while (next < to && compare(keys, rows[next - 1], keys, rows[next]) <= 0) {
            next++;
        }
        if (next < to && finer != null) {
            sortByRank(finer, keys, rows, from, to);
        } else if (next < to) {
            int[] sorted = Arrays.stream(rows, from, to)
                    .boxed()
                    .sorted((a, b) -> compare(keys, a, keys, b))
                    .mapToInt(row -> row)
                    .toArray();
            System.arraycopy(sorted, 0, rows, from, sorted.length);
        }
    }

    private void release() {
        held.forEach(Batch::close);
        held.clear();
        bar = null;
        heldBytes = 0;
        heldRows = 0;
    }

    private BatchStream pieces(Batch sorted) {
        int step = Math.clamp(
                RUN_BATCH_BYTES * (long) sorted.rowCount() / Math.max(1, sorted.byteSize()), 1, RUN_BATCH_ROWS);
        PrimitiveIterator.OfInt starts = IntStream.iterate(0, start -> start < sorted.rowCount(), start -> start + step)
                .iterator();
        Supplier<@Nullable Batch> next = () -> {
            int start = starts.hasNext() ? starts.nextInt() : -1;
            return start < 0
                    ? null
                    : Batches.slice(sorted, start, Math.min(step, sorted.rowCount() - start), execution.allocator());
        };
        return Batches.stream(schema, next, sorted::close);
    }

    /// After the last [#add], the next sorted rows, or null after the last.
    public @Nullable Batch next() {
        execution.cancellation().check();
        if (merging == null) {
            merging = new PriorityQueue<>();
            if (!held.isEmpty()) {
                runs.add(new Run(pieces(sortHeld())));
            }
            runs.stream().filter(Run::load).forEach(merging::add);
        }
        if (runs.size() == 1 && !merging.isEmpty()) {
            Run only = merging.remove();
            Batch whole = requireNonNull(only.batch);
            only.batch = null;
            return refill(only, whole, merging);
        }
        // The output ends where one run's batch does, since that batch is then freed.
        var sources = new LinkedHashMap<Run, Integer>();
        var picks = new Picks();
        for (Run run = merging.poll(); run != null; run = merging.poll()) {
            int length = merging.isEmpty() ? requireNonNull(run.batch).rowCount() - run.row : 1;
            picks.add(sources.computeIfAbsent(run, _ -> sources.size()), run.row, length);
            run.row += length;
            if (run.row == requireNonNull(run.batch).rowCount()) {
                List<Batch> batches = sources.keySet().stream()
                        .map(source -> requireNonNull(source.batch))
                        .toList();
                return refill(run, Batches.gather(batches, picks, execution.allocator()), merging);
            }
            merging.add(run);
        }
        return null;
    }

    private static Batch refill(Run run, Batch output, Queue<Run> queue) {
        try {
            if (run.load()) {
                queue.add(run);
            }
            return output;
        } catch (RuntimeException e) {
            output.close();
            throw e;
        }
    }

    private Slots[] keys(Batch batch) {
        return batch.columns().stream().limit(orders.size()).map(Slots::new).toArray(Slots[]::new);
    }

    private int compare(Slots[] left, int leftRow, Slots[] right, int rightRow) {
        for (int key = 0; key < left.length; key++) {
            boolean leftNull = left[key].isNull(leftRow);
            boolean rightNull = right[key].isNull(rightRow);
            if (leftNull != rightNull) {
                return leftNull == orders.get(key).nullsFirst() ? -1 : 1;
            }
            int order = leftNull ? 0 : orders.get(key).ordering().compare(left[key], leftRow, right[key], rightRow);
            if (order != 0) {
                return (order < 0) == orders.get(key).ascending() ? -1 : 1;
            }
        }
        return 0;
    }

    @Override
    public void close() {
        release();
        runs.forEach(Run::close);
        runs.clear();
    }

    /// A position in one sorted run. Earlier runs win ties.
    private final class Run implements Comparable<Run> {
        private final int number = runs.size();
        private final BatchStream batches;
        private @Nullable Batch batch;
        private Slots[] keys = new Slots[0];
        private int row;

        Run(BatchStream batches) {
            this.batches = batches;
        }

        boolean load() {
            try (Batch _ = batch) {
                batch = null;
            }
            batch = batches.next();
            keys = batch == null ? keys : keys(batch);
            row = 0;
            return batch != null;
        }

        @Override
        public int compareTo(Run other) {
            int order = compare(keys, row, other.keys, other.row);
            return order != 0 ? order : Integer.compare(number, other.number);
        }

        void close() {
            try (Batch _ = batch) {
                batches.close();
            }
        }
    }
}
