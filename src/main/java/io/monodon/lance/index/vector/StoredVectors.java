package io.monodon.lance.index.vector;

import io.monodon.arrow.Layout;
import io.monodon.arrow.Slots;
import io.monodon.lance.index.SegmentBuild;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.TableFragment;
import java.util.Arrays;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;

/// The vectors of some rows, each with its row's `_rowid`. A row of a multivector column gives all of its own.
///
/// @param rowIds [#NO_ROW] for a vector that only fills a gap
record StoredVectors(FieldVector vectors, long[] rowIds) {
    static final long NO_ROW = -1;

    static StoredVectors of(FieldVector column, long[] rowIds) {
        if (!areLists(column.getField())) {
            return new StoredVectors(column, rowIds);
        }
        var lists = new Slots(column);
        var owners = new long[(int) lists.start(rowIds.length)];
        Arrays.fill(owners, NO_ROW);
        for (int row = 0; row < rowIds.length; row++) {
            if (!lists.isNull(row)) {
                Arrays.fill(owners, (int) lists.start(row), (int) lists.start(row + 1), rowIds[row]);
            }
        }
        return new StoredVectors(lists.children().getFirst().vector(), owners);
    }

    static boolean areLists(Field column) {
        return Layout.of(column.getType()) == Layout.LIST;
    }

    /// How many vectors a build will meet. For multivectors it is an estimate, from the size of the files.
    static long countIn(SegmentBuild build, Space space) {
        if (!areLists(build.column().field().toArrow())) {
            return build.rowCount();
        }
        long count = 0;
        for (TableFragment fragment : build.fragments()) {
            try (FragmentReader reader = build.snapshot().open(fragment)) {
                long rowBytes = reader.column(build.column().toRead()).bytesPerRow();
                count += fragment.liveRows() * Math.max(1, Math.ceilDiv(rowBytes, space.vectorBytes()));
            }
        }
        return count;
    }

    int count() {
        return rowIds.length;
    }
}
