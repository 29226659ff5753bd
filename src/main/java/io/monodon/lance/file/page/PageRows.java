package io.monodon.lance.file.page;

import io.monodon.arrow.RowRanges;

/// The part of a read that falls in one page, as ranges counted from the page's first row.
public record PageRows(RowRanges rows, int firstRange, int size, long pageStart, long pageEnd) {
    public long from(int range) {
        return Math.max(rows.start(firstRange + range), pageStart) - pageStart;
    }

    public long to(int range) {
        return Math.min(rows.end(firstRange + range), pageEnd) - pageStart;
    }

    public int count(int range) {
        return (int) (to(range) - from(range));
    }
}
