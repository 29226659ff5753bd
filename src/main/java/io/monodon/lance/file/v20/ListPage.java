package io.monodon.lance.file.v20;

import io.monodon.lance.encoding.ListValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.page.Assembler;
import io.monodon.lance.file.page.Fetch;
import io.monodon.lance.file.page.Page;
import io.monodon.lance.file.page.PageRows;
import io.monodon.lance.file.page.PageSource;
import io.monodon.lance.proto.ArrayProto.ArrayLayout;

/// A page of lists in version 2.0. It gives their lengths, and the rows of their items in the next column.
///
/// @param firstItem the number of items in the pages before it
record ListPage(ArrayEnds ends, long firstItem) implements Page {
    static ListPage of(ArrayLayout.Lists layout, PageSource source, long firstItem) {
        return new ListPage(new ArrayEnds(ArrayDecoder.of(layout.getEnds(), source), layout.getNullMark()), firstItem);
    }

    @Override
    public void plan(Fetch fetch, PageRows rows) {
        for (int range = 0; range < rows.size(); range++) {
            ends.plan(fetch, rows.from(range), rows.to(range));
        }
    }

    @Override
    public void read(Fetch fetch, PageRows rows, Assembler out) {
        ListValues lists = out.values().as(ListValues.class);
        for (int range = 0; range < rows.size(); range++) {
            long from = rows.from(range);
            long to = rows.to(range);
            ends.decode(fetch, from, to, lists.offsets(), lists.validity());
            out.itemRows().add(firstItem + ends.start(fetch, from), firstItem + ends.start(fetch, to));
        }
    }

    @Override
    public long decodedBytes(Values shape) {
        return 0;
    }
}
