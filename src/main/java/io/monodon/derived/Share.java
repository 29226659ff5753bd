package io.monodon.derived;

import io.monodon.lance.table.FragmentWriter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/// Some live rows of one part of a source, which a task is to read.
record Share(SourceVersion.Part part, RoaringBitmap rows) implements Serializable {
    /// Joins small shares, so that each task writes files of a good size.
    static List<List<Share>> grouped(List<Share> shares) {
        var groups = new ArrayList<List<Share>>();
        long rows = 0;
        for (Share share : shares) {
            rows += share.rows.getLongCardinality();
            if (groups.isEmpty() || rows > FragmentWriter.FULL_ROWS) {
                groups.add(new ArrayList<>());
                rows = share.rows.getLongCardinality();
            }
            groups.getLast().add(share);
        }
        return groups;
    }
}
