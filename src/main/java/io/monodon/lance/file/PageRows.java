package io.monodon.lance.file;

import io.monodon.arrow.RowRanges;

/// The part of a read that falls in one page, as ranges counted from the page's first row.
record PageRows(RowRanges rows, int firstRange, int size, long pageStart, long pageEnd) {
    static PageRows of(long from, long to) {
        return new PageRows(RowRanges.of(from, to), 0, 1, 0, to);
    }

    long from(int range) {
        return Math.max(rows.start(firstRange + range), pageStart) - pageStart;
    }

    long to(int range) {
        return Math.min(rows.end(firstRange + range), pageEnd) - pageStart;
    }

    int count(int range) {
        return (int) (to(range) - from(range));
    }
}
