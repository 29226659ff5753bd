package io.monodon.derive.source;

import io.monodon.lance.table.FragmentWriter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/// Some live rows of one part of a source, which a task is to read.
public record Split(SourceVersion.Part part, RoaringBitmap rows) implements Serializable {
    private static final int LEAST_TASK_ROWS = 256;

    public static long count(List<Split> splits) {
        return splits.stream()
                .mapToLong(split -> split.rows.getLongCardinality())
                .sum();
    }

    /// Cuts large splits, so that `width` tasks have as much to do, and joins small ones, so that each task writes
    /// files of a good size.
    public static List<List<Split>> grouped(List<Split> splits, int width) {
        long fair = Math.max(Math.ceilDiv(count(splits), width), LEAST_TASK_ROWS);
        var groups = new ArrayList<List<Split>>();
        long rows = 0;
        for (Split split : splits.stream().flatMap(whole -> whole.cut(fair)).toList()) {
            rows += split.rows.getLongCardinality();
            if (groups.isEmpty() || rows > Math.min(fair, FragmentWriter.FULL_ROWS)) {
                groups.add(new ArrayList<>());
                rows = split.rows.getLongCardinality();
            }
            groups.getLast().add(split);
        }
        return groups;
    }

    private Stream<Split> cut(long most) {
        long count = rows.getLongCardinality();
        return LongStream.iterate(0, first -> first < count, first -> first + most)
                .mapToObj(first -> new Split(
                        part,
                        rows.selectRange(
                                rows.select((int) first), rows.select((int) Math.min(first + most, count) - 1) + 1L)));
    }
}
