package io.monodon.lance.file.v20;

import io.monodon.lance.encoding.FsstTable;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VariableValues;
import io.monodon.lance.file.page.Fetch;
import io.monodon.lance.file.page.PageSource;
import io.monodon.lance.proto.ArrayProto.ArrayLayout;

/// Strings in a version 2.0 page, as the codes of an [FsstTable].
record FsstArray(FsstTable table, ArrayDecoder codes) implements ArrayDecoder {
    static ArrayDecoder of(ArrayLayout.Fsst layout, PageSource source) {
        ArrayDecoder codes = ArrayDecoder.of(layout.getCodes(), source);
        return FsstTable.parse(layout.getSymbols())
                .<ArrayDecoder>map(table -> new FsstArray(table, codes))
                .orElse(codes);
    }

    @Override
    public boolean plan(Fetch fetch, long from, long to) {
        return codes.plan(fetch, from, to);
    }

    @Override
    public void decode(Fetch fetch, long from, long to, Values out) {
        var coded = new VariableValues(4, null);
        codes.decode(fetch, from, to, coded);
        out.validity().append(coded.validity(), 0, coded.count());
        table.expand(coded, out.as(VariableValues.class));
    }

    @Override
    public long decodedBytes(PageSource source, Values shape) {
        return FsstTable.USUAL_RATIO * source.storedBytes();
    }
}
