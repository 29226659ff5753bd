package io.monodon.lance.file;

import io.monodon.lance.encoding.Values;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// A page of values in version 2.0.
record ArrayPage(PageSource source, ArrayDecoder decoder) implements Page {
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
    public boolean inPlace(Fetch fetch, PageRows rows, long width, List<ColumnReader.Run> runs) {
        if (decoder.plainWidth() != width) {
            return false;
        }
        MemorySegment values = decoder.plain(fetch, rows.from(0), rows.to(0));
        return runs.add(new ColumnReader.Run(rows.pageStart() + rows.from(0), rows.count(0), values, width));
    }
}
