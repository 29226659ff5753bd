package io.monodon.lance.index.vector;

import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Slots;
import io.monodon.lance.index.SegmentBuild;
import io.monodon.lance.table.TableFragment;
import java.util.Arrays;
import java.util.Random;
import org.apache.arrow.vector.FieldVector;
import org.roaringbitmap.RoaringBitmap;

/// Some rows of a column as points, one after another in an array. Rows that no search can find are left out.
record Points(float[] items, long[] rowIds) {
    private static final int READ_BYTES = 8 << 20;

    /// The vectors of a batch from `from` up to `to`.
    static Points of(Space space, StoredVectors stored, int from, int to) {
        FieldVector vectors = stored.vectors();
        long[] rowIds = stored.rowIds();
        var slots = new Slots(vectors);
        int dimension = space.dimension();
        float[] items = space.unpack(CodeColumn.items(vectors)
                .asSlice((long) from * space.vectorBytes(), (long) (to - from) * space.vectorBytes()));
        var kept = new long[to - from];
        int count = 0;
        for (int row = 0; row < kept.length; row++) {
            if (rowIds[from + row] != StoredVectors.NO_ROW
                    && !slots.isNull(from + row)
                    && space.normalize(items, row * dimension)) {
                if (count < row) {
                    System.arraycopy(items, row * dimension, items, count * dimension, dimension);
                }
                kept[count++] = rowIds[from + row];
            }
        }
        return new Points(items, kept).slice(0, count);
    }

    /// About so many random rows, in random order. If most of those drawn are null, it draws again more densely.
    ///
    /// @param vectors how many there are to draw from
    static Points sample(SegmentBuild build, Space space, long vectors, int wanted, Random random) {
        long perRow = Math.max(1, vectors / Math.max(1, build.rowCount()));
        int step = (int) Math.max(1, READ_BYTES / Float.BYTES / space.dimension() / perRow);
        // A few more than wanted are drawn, since a sample that falls short is copied.
        double ample = wanted + 4 * Math.sqrt(wanted);
        // A row's vectors are alike, so multivectors are drawn from more rows than it takes to have enough.
        for (double share = ample * Math.min(8, perRow) / Math.max(1, vectors); ; share *= 4) {
            var reservoir = new Reservoir(space.dimension(), wanted, random);
            for (TableFragment fragment : build.fragments()) {
                draw(build, fragment, space, Math.min(1, share), step, reservoir);
            }
            if (share >= 1 || reservoir.seen >= wanted / 2) {
                return reservoir.held.slice(0, Math.min(wanted, reservoir.seen));
            }
        }
    }

    private static void draw(
            SegmentBuild build, TableFragment fragment, Space space, double share, int step, Reservoir reservoir) {
        RoaringBitmap deleted = build.snapshot().deletions(fragment);
        for (int offset = 0; offset < fragment.physicalRows(); ) {
            var drawn = new RowRanges.Builder();
            for (int count = 0; count < step && offset < fragment.physicalRows(); offset++) {
                if (reservoir.random.nextFloat() < share && !deleted.contains(offset)) {
                    drawn.add(offset);
                    count++;
                }
            }
            RowRanges rows = drawn.build();
            if (rows.rowCount() > 0) {
                try (FieldVector vectors = build.read(fragment, rows)) {
                    var stored = StoredVectors.of(
                            vectors, build.snapshot().rowIds(fragment).get(rows));
                    reservoir.add(of(space, stored, 0, stored.count()));
                }
            }
        }
    }

    int count() {
        return rowIds.length;
    }

    Points slice(int from, int to) {
        if (to - from == count()) {
            return this;
        }
        int dimension = items.length / count();
        return new Points(
                Arrays.copyOfRange(items, from * dimension, to * dimension), Arrays.copyOfRange(rowIds, from, to));
    }

    private static final class Reservoir {
        private final int dimension;
        private final Random random;
        private final Points held;
        private int seen;

        Reservoir(int dimension, int capacity, Random random) {
            this.dimension = dimension;
            this.random = random;
            held = new Points(new float[capacity * dimension], new long[capacity]);
        }

        void add(Points points) {
            for (int i = 0; i < points.count(); i++, seen++) {
                int place = random.nextInt(seen + 1);
                if (seen < held.count()) {
                    put(held, place, seen);
                }
                if (place < held.count()) {
                    put(points, i, place);
                }
            }
        }

        private void put(Points source, int from, int to) {
            System.arraycopy(source.items, from * dimension, held.items, to * dimension, dimension);
            held.rowIds[to] = source.rowIds[from];
        }
    }
}
