package io.monodon.lance.file.v20;

import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.page.Assembler;
import io.monodon.lance.file.page.Fetch;
import io.monodon.lance.file.page.Page;
import io.monodon.lance.file.page.PageRows;
import io.monodon.lance.file.page.PageSource;
import io.monodon.lance.file.page.PlainRows;
import io.monodon.lance.proto.ArrayProto.ArrayLayout;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// A page of values in version 2.0.
public record ArrayPage(PageSource source, ArrayDecoder decoder) implements Page {
    /// @param firstItem the number of list items in the pages before it
    public static Page open(PageSource source, ArrayLayout layout, long firstItem) {
        return layout.hasLists()
                ? ListPage.of(layout.getLists(), source, firstItem)
                : new ArrayPage(source, ArrayDecoder.of(layout, source));
    }

    @Override
    public void plan(Fetch fetch, PageRows rows) {
        for (int range = 0; range < rows.size(); range++) {
            decoder.plan(fetch, rows.from(range), rows.to(range));
        }
    }

    @Override
    public void read(Fetch fetch, PageRows rows, Assembler out) {
        for (int range = 0; range < rows.size(); range++) {
            decoder.decode(fetch, rows.from(range), rows.to(range), out.values());
            out.values().fillValidity();
        }
    }

    @Override
    public long decodedBytes(Values shape) {
        return shape.plainWidth() >= 0 ? shape.plainWidth() * source.rowCount() : decoder.decodedBytes(source, shape);
    }

    @Override
    public boolean inPlace(Fetch fetch, PageRows rows, long width, List<PlainRows> runs) {
        if (decoder.plainWidth() != width) {
            return false;
        }
        MemorySegment values = decoder.plain(fetch, rows.from(0), rows.to(0));
        return runs.add(new PlainRows(rows.pageStart() + rows.from(0), rows.count(0), values, width));
    }
}
