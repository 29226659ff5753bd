package io.monodon.derived;

import io.monodon.lance.batch.RowRanges;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.Versions;
import java.util.HashMap;
import java.util.Map;
import org.roaringbitmap.RoaringBitmap;

/// The rows that a native client was the last to change. It keeps their computed values, whatever became of the inputs.
final class ForeignEdits {
    private final Versions versions;
    private final Map<Long, Boolean> foreign = new HashMap<>();

    ForeignEdits(Snapshot snapshot) {
        versions = new Versions(snapshot.files());
    }

    RoaringBitmap rowsOf(TableFragment fragment) {
        RowRanges all = RowRanges.of(0, fragment.physicalRows());
        long[] created = fragment.createdAt().get(all);
        long[] updated = fragment.updatedAt().get(all);
        var rows = new RoaringBitmap();
        for (int row = 0; row < updated.length; row++) {
            if (updated[row] != created[row] && foreign.computeIfAbsent(updated[row], this::isForeign)) {
                rows.add(row);
            }
        }
        return rows;
    }

    private boolean isForeign(long version) {
        return versions.find(version)
                .filter(manifest -> !manifest.stored().getWriter().getLibrary().equals("monodon"))
                .isPresent();
    }
}
