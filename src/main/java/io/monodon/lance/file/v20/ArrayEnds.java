package io.monodon.lance.file.v20;

import static io.monodon.lance.encoding.Malformed.require;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.monodon.lance.encoding.Bitmap;
import io.monodon.lance.encoding.Offsets;
import io.monodon.lance.file.page.Fetch;
import java.lang.foreign.MemorySegment;

/// Where each string or list of a version 2.0 page ends. A null has `nullMark` added, which exceeds every end.
record ArrayEnds(ArrayDecoder ends, long nullMark) {
    ArrayEnds {
        require(ends.plainWidth() == Long.BYTES && nullMark > 0, "a page's offsets are not 64-bit numbers");
    }

    boolean plan(Fetch fetch, long from, long to) {
        return ends.plan(fetch, Math.max(0, from - 1), to);
    }

    /// Where a value begins, which is where the one before it ends.
    long start(Fetch fetch, long index) {
        return index == 0 ? 0 : unmarked(ends.plain(fetch, index - 1, index).get(JAVA_LONG_UNALIGNED, 0));
    }

    /// Appends the lengths and the validity of some values.
    void decode(Fetch fetch, long from, long to, Offsets offsets, Bitmap validity) {
        long first = start(fetch, from);
        MemorySegment stored = ends.plain(fetch, from, to);
        int[] relative = new int[Math.toIntExact(to - from)];
        long previous = first;
        for (int i = 0; i < relative.length; i++) {
            long marked = stored.get(JAVA_LONG_UNALIGNED, 8L * i);
            long end = unmarked(marked);
            require(end >= previous, "offsets go backwards");
            validity.append(end == marked);
            relative[i] = Math.toIntExact(end - first);
            previous = end;
        }
        offsets.append(relative, relative.length);
    }

    private long unmarked(long stored) {
        return stored >= nullMark ? stored - nullMark : stored;
    }
}
