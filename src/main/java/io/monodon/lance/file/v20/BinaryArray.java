package io.monodon.lance.file.v20;

import static io.monodon.lance.encoding.Malformed.require;

import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VariableValues;
import io.monodon.lance.file.page.Fetch;
import io.monodon.lance.file.page.PageSource;
import io.monodon.lance.proto.ArrayProto.ArrayLayout;

/// Strings in a version 2.0 page.
record BinaryArray(ArrayEnds ends, ArrayDecoder data) implements ArrayDecoder {
    static BinaryArray of(ArrayLayout.Binary layout, PageSource source) {
        ArrayDecoder data = ArrayDecoder.of(layout.getData(), source);
        require(data.plainWidth() == 1, "a page's strings are not made of bytes");
        return new BinaryArray(new ArrayEnds(ArrayDecoder.of(layout.getEnds(), source), layout.getNullMark()), data);
    }

    @Override
    public boolean plan(Fetch fetch, long from, long to) {
        return ends.plan(fetch, from, to) && data.plan(fetch, ends.start(fetch, from), ends.start(fetch, to));
    }

    @Override
    public void decode(Fetch fetch, long from, long to, Values out) {
        VariableValues strings = out.as(VariableValues.class);
        strings.data().append(data.plain(fetch, ends.start(fetch, from), ends.start(fetch, to)));
        ends.decode(fetch, from, to, strings.offsets(), out.validity());
    }

    @Override
    public long decodedBytes(PageSource source, Values shape) {
        return data.decodedBytes(source, shape);
    }
}
