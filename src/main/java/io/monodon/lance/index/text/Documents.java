package io.monodon.lance.index.text;

import java.util.Arrays;

/// The documents of one part. A row without tokens is not among them.
///
/// @param rows the `_rowid` of each, or its address in a part made for one search
/// @param lengths the number of tokens in each
record Documents(long[] rows, int[] lengths, long totalLength) {
    Documents(long[] rows, int[] lengths) {
        this(rows, lengths, Arrays.stream(lengths).asLongStream().sum());
    }

    int size() {
        return rows.length;
    }
}
