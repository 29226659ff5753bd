package io.monodon.lance.index.scalar;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Picks;
import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.value.Ordering;
import io.monodon.base.Execution;
import io.monodon.lance.file.FileReader;
import io.monodon.lance.file.FileWriter;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.Segment;
import io.monodon.lance.index.SegmentBuild;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Lance's bitmap index: one file with each distinct value and the set of its rows.
class BitmapIndex extends KeyIndex {
    private static final String FILE = "bitmap_page_lookup.lance";
    private static final Field SETS = Field.nullable("bitmaps", ArrowType.Binary.INSTANCE);
    private static final int SETS_PER_READ = 256;
    private static final int MOST_COUNTED_KEYS = 4_096;

    BitmapIndex() {
        this(IndexKind.BITMAP, "BitmapIndexDetails", 0);
    }

    BitmapIndex(IndexKind kind, String detailsType, int formatVersion) {
        super(kind, detailsType, formatVersion);
    }

    @Override
    void write(SegmentBuild build) {
        write(build, (_, _) -> {}, _ -> {});
    }

    /// @param seen is lent each batch of the column as it is read
    /// @param last adds to the file once all its rows are written
    final void write(SegmentBuild build, BiConsumer<FieldVector, long[]> seen, Consumer<FileWriter> last) {
        Field key = keyField(build.column(), "keys");
        try (FileWriter writer = build.create(FILE, new Schema(List.of(key, SETS)));
                var groups = new Groups(key, writer, build.execution().allocator())) {
            forEachSorted(build, key, seen, groups::add);
            groups.finish();
            last.accept(writer);
            writer.finish();
        }
    }

    /// Writes a row for each run of equal keys. The last run of a batch may go on in the next.
    private static final class Groups implements AutoCloseable {
        private final Field key;
        private final Ordering.OfRows order;
        private final FileWriter writer;
        private final BufferAllocator allocator;
        private @Nullable FieldVector openKey;
        private RowIdSet openRows = new RowIdSet();

        Groups(Field key, FileWriter writer, BufferAllocator allocator) {
            this.key = key;
            this.writer = writer;
            this.allocator = allocator;
            order = storedOrder(key).ordering();
        }

        void add(Batch sorted) {
            var keys = new Slots(sorted.column(0));
            var ids = new Slots(sorted.column(1));
            if (openKey != null && !isSame(new Slots(openKey), 0, keys, 0)) {
                finish();
            }
            var ended = new Picks();
            var sets = new ArrayList<byte @Nullable []>();
            for (int row = 0; row < sorted.rowCount(); row++) {
                if (row > 0 && !isSame(keys, row - 1, keys, row)) {
                    ended.add(0, row - 1, 1);
                    sets.add(takeSet());
                }
                openRows.add(ids.integer(row));
            }
            write(sorted.column(0), ended, sets);
            close();
            openKey = Vectors.take(sorted.column(0), new int[] {sorted.rowCount() - 1}, allocator);
        }

        void finish() {
            if (openKey != null) {
                write(openKey, new Picks().add(0, 0, 1), Collections.singletonList(takeSet()));
            }
            close();
        }

        private byte[] takeSet() {
            byte[] bytes = openRows.encode();
            openRows = new RowIdSet();
            return bytes;
        }

        private boolean isSame(Slots one, int oneRow, Slots other, int otherRow) {
            return (one.isNull(oneRow) || other.isNull(otherRow))
                    ? one.isNull(oneRow) == other.isNull(otherRow)
                    : order.compare(one, oneRow, other, otherRow) == 0;
        }

        private void write(FieldVector keys, Picks rows, List<byte @Nullable []> sets) {
            writer.write(
                    sets.size(),
                    column -> column == 0
                            ? Vectors.gather(key, List.of(keys), rows, allocator)
                            : Vectors.bytes(SETS, sets, allocator));
        }

        @Override
        public void close() {
            try (FieldVector _ = openKey) {
                openKey = null;
            }
        }
    }

    @Override
    long @Nullable [] find(Segment segment, KeyRanges wanted, long most, Execution execution) {
        try (FileReader file = segment.open(FILE)) {
            BitSet matching = matching(segment, file, wanted, execution);
            if (matching.cardinality() > most) {
                return null;
            }
            var found = new RowIdSet();
            for (PrimitiveIterator.OfInt next = matching.stream().iterator(); next.hasNext(); ) {
                var rows = new RowRanges.Builder();
                for (int i = 0; i < SETS_PER_READ && next.hasNext(); i++) {
                    rows.add(next.nextInt());
                }
                try (FieldVector vector = read(file, SETS, rows.build(), execution)) {
                    var sets = new Slots(vector);
                    for (int row = 0; row < sets.count(); row++) {
                        found.addEncoded(sets.bytes(row), "index " + segment.name());
                    }
                }
                if (found.size() > most) {
                    return null;
                }
            }
            return found.toArray();
        }
    }

    @Override
    @Nullable
    Tally count(Segment segment, KeyRanges wanted, Execution execution) {
        try (FileReader file = segment.open(FILE)) {
            if (file.rowCount() > MOST_COUNTED_KEYS) {
                return null;
            }
            long[] sizes = segment.cached(
                    SETS, long[].class, () -> sizes(segment, file, execution), all -> (long) Long.BYTES * all.length);
            return new Tally(
                    matching(segment, file, wanted, execution).stream()
                            .mapToLong(row -> sizes[row])
                            .sum(),
                    Arrays.stream(sizes).sum());
        }
    }

    private static long[] sizes(Segment segment, FileReader file, Execution execution) {
        var sizes = new long[(int) file.rowCount()];
        for (int from = 0; from < sizes.length; from += SETS_PER_READ) {
            RowRanges rows = RowRanges.of(from, Math.min(sizes.length, from + SETS_PER_READ));
            try (FieldVector vector = read(file, SETS, rows, execution)) {
                var sets = new Slots(vector);
                for (int row = 0; row < sets.count(); row++) {
                    var set = new RowIdSet();
                    set.addEncoded(sets.bytes(row), "index " + segment.name());
                    sizes[from + row] = set.size();
                }
            }
        }
        return sizes;
    }

    /// The file's rows that have the wanted keys.
    private BitSet matching(Segment segment, FileReader file, KeyRanges wanted, Execution execution) {
        var rows = new BitSet();
        segment.cached(FILE, SortedKeys.class, () -> keys(segment, file, execution), SortedKeys::bytes)
                .find(wanted, rows::set);
        return rows;
    }

    private SortedKeys keys(Segment segment, FileReader file, Execution execution) {
        try (FieldVector keys =
                read(file, keyField(segment.column(), "keys"), RowRanges.of(0, file.rowCount()), execution)) {
            return SortedKeys.of(keys);
        }
    }
}
