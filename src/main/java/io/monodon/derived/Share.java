package io.monodon.derived;

import io.monodon.lance.table.FragmentWriter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/// Some live rows of one part of a source, which a task is to read.
record Share(SourceVersion.Part part, RoaringBitmap rows) implements Serializable {
    static long count(List<Share> shares) {
        return shares.stream()
                .mapToLong(share -> share.rows.getLongCardinality())
                .sum();
    }

    /// Cuts large shares, so that `width` tasks have as much to do, and joins small ones, so that each task writes
    /// files
    /// of a good size.
    static List<List<Share>> grouped(List<Share> shares, int width) {
        long fair = Math.max(Math.ceilDiv(count(shares), width), Embedder.STEP_ROWS);
        var groups = new ArrayList<List<Share>>();
        long rows = 0;
        for (Share share : shares.stream().flatMap(whole -> whole.cut(fair)).toList()) {
            rows += share.rows.getLongCardinality();
            if (groups.isEmpty() || rows > Math.min(fair, FragmentWriter.FULL_ROWS)) {
                groups.add(new ArrayList<>());
                rows = share.rows.getLongCardinality();
            }
            groups.getLast().add(share);
        }
        return groups;
    }

    private Stream<Share> cut(long most) {
        long count = rows.getLongCardinality();
        return LongStream.iterate(0, first -> first < count, first -> first + most)
                .mapToObj(first -> new Share(
                        part,
                        rows.selectRange(
                                rows.select((int) first), rows.select((int) Math.min(first + most, count) - 1) + 1L)));
    }
}
