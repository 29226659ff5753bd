package io.monodon.lance.file.page;

import io.monodon.lance.encoding.Values;
import java.util.List;

/// The reader of one page. It keeps what it decodes of the page's metadata, and is safe for several threads.
public interface Page {
    /// Names the bytes that reading these rows needs, as far as that is known yet.
    void plan(Fetch fetch, PageRows rows);

    void read(Fetch fetch, PageRows rows, Assembler out);

    /// About how many bytes all the page's values take once decoded, given an empty builder for them.
    long decodedBytes(Values shape);

    /// Adds one range of rows as it lies in the file, if its values are plain, `width` bytes each, and none is null.
    default boolean inPlace(Fetch fetch, PageRows rows, long width, List<PlainRows> runs) {
        return false;
    }
}
