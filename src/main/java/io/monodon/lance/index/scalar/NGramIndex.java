package io.monodon.lance.index.scalar;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.sort.BatchSorter;
import io.monodon.arrow.value.Kind;
import io.monodon.base.Bisection;
import io.monodon.base.Execution;
import io.monodon.base.Workers;
import io.monodon.lance.file.FileReader;
import io.monodon.lance.file.FileWriter;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.Segment;
import io.monodon.lance.index.SegmentBuild;
import io.monodon.lance.schema.LanceField;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Lance's n-gram index: one file with each of the [Trigrams], ascending, and the set of the rows that hold it.
final class NGramIndex extends ScalarIndex {
    private static final String FILE = "ngram_postings.lance";
    private static final Field GRAMS = Field.nullable("tokens", new ArrowType.Int(32, false));
    private static final Field SETS = Field.notNullable("posting_list", ArrowType.Binary.INSTANCE);
    private static final Schema SCHEMA = new Schema(List.of(GRAMS, SETS));
    private static final int LANE_BYTES = 256 << 10;

    NGramIndex() {
        super(IndexKind.NGRAM, "lance.table.NGramIndexDetails", 0);
    }

    @Override
    @Nullable
    Field keyType(LanceField column) {
        return Kind.of(column.toArrow()) == Kind.TEXT ? super.keyType(column) : null;
    }

    /// Each batch is inverted by itself, and a sort that spills brings together the sets of each trigram.
    @Override
    void write(SegmentBuild build) {
        BufferAllocator allocator = build.execution().allocator();
        var keys = List.of(storedOrder(GRAMS));
        try (var sorter = new BatchSorter(SCHEMA, keys, Long.MAX_VALUE, BatchSorter.MEMORY_BYTES, build.execution());
                FileWriter writer = build.create(FILE, SCHEMA)) {
            LongConsumer progress = progress(build, 0.8);
            build.forEachBatch((values, rowIds) -> {
                var texts = new Slots(values);
                int lanes = Math.clamp(values.getBufferSize() / LANE_BYTES, 1, Workers.COUNT);
                var inverted = new Sets[lanes];
                Workers.forEach(
                        lanes,
                        i -> inverted[i] =
                                invert(texts, rowIds, i * rowIds.length / lanes, (i + 1) * rowIds.length / lanes));
                Stream.of(inverted).forEach(sets -> sorter.add(sets.take(allocator)));
                progress.accept(rowIds.length);
            });
            var merged = new Sets();
            Batches.forEach(Batches.stream(SCHEMA, sorter::next, () -> {}), sorted -> {
                var grams = new Slots(sorted.column(0));
                var sets = new Slots(sorted.column(1));
                for (int row = 0; row < sorted.rowCount(); row++) {
                    merged.of((int) grams.integer(row)).addTree(sets.bytes(row), "a new index");
                }
                merged.write(writer, allocator);
            });
            merged.end();
            merged.write(writer, allocator);
            writer.finish();
        }
    }

    private static Sets invert(Slots texts, long[] rowIds, int from, int to) {
        var holders = new @Nullable RowIdSet[Trigrams.BOUND];
        for (int row = from; row < to; row++) {
            long rowId = rowIds[row];
            IntConsumer holds = gram -> {
                RowIdSet set = holders[gram];
                if (set == null) {
                    set = new RowIdSet();
                    holders[gram] = set;
                }
                set.add(rowId);
            };
            if (texts.isNull(row)) {
                holds.accept(Trigrams.OF_NULL);
            } else {
                Trigrams.of(texts.text(row), holds);
            }
        }
        var sets = new Sets();
        for (int gram = 0; gram < holders.length; gram++) {
            RowIdSet set = holders[gram];
            if (set != null) {
                sets.add(gram, set);
            }
        }
        return sets;
    }

    /// Rows of the file, which are gathered in the order of their trigrams.
    private static final class Sets {
        private final List<Integer> grams = new ArrayList<>();
        private final List<byte @Nullable []> encoded = new ArrayList<>();
        private int openGram;
        private @Nullable RowIdSet openSet;

        /// The set of a trigram, which may grow until another's is asked for.
        RowIdSet of(int gram) {
            if (openSet == null || gram != openGram) {
                end();
                openGram = gram;
                openSet = new RowIdSet();
            }
            return openSet;
        }

        void end() {
            if (openSet != null) {
                add(openGram, openSet);
                openSet = null;
            }
        }

        void add(int gram, RowIdSet set) {
            grams.add(gram);
            encoded.add(set.encodeTree());
        }

        /// The rows that have ended since the last call.
        Batch take(BufferAllocator allocator) {
            Batch batch = Batches.build(
                    2,
                    grams.size(),
                    column -> column == 0
                            ? Vectors.integers(GRAMS, grams.size(), grams::get, allocator)
                            : Vectors.bytes(SETS, encoded, allocator));
            grams.clear();
            encoded.clear();
            return batch;
        }

        void write(FileWriter writer, BufferAllocator allocator) {
            try (Batch batch = take(allocator)) {
                writer.write(batch);
            }
        }
    }

    /// The `_rowid`s of a segment's rows that hold all these trigrams, ascending. Null when they are more than `most`.
    long @Nullable [] find(Segment segment, int[] grams, long most, Execution execution) {
        try (FileReader file = segment.open(FILE)) {
            long[] places = segment.cached(
                    FILE, long[].class, () -> places(file, execution), all -> (long) Long.BYTES * all.length);
            RowIdSet found = null;
            for (int gram : grams) {
                int at = Bisection.firstWhere(0, places.length, i -> places[i] >>> Integer.SIZE >= gram);
                if (at == places.length || places[at] >>> Integer.SIZE != gram) {
                    return new long[0];
                }
                int row = (int) places[at];
                var holders = new RowIdSet();
                try (FieldVector set = read(file, SETS, RowRanges.of(row, row + 1L), execution)) {
                    holders.addTree(new Slots(set).bytes(0), "index " + segment.name());
                }
                found = found == null ? holders : found.retain(holders);
            }
            return found == null || found.size() > most ? null : found.toArray();
        }
    }

    /// Each trigram in the upper half of a number and its row in the lower, ascending.
    private static long[] places(FileReader file, Execution execution) {
        try (FieldVector grams = read(file, GRAMS, RowRanges.of(0, file.rowCount()), execution)) {
            var slots = new Slots(grams);
            return IntStream.range(0, slots.count())
                    .mapToLong(row -> slots.integer(row) << Integer.SIZE | row)
                    .sorted()
                    .toArray();
        }
    }
}
