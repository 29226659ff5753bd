package io.monodon.lance.file.v20;

import io.monodon.lance.encoding.FixedValues;
import io.monodon.lance.encoding.Malformed;
import io.monodon.lance.encoding.Unsigned;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.page.Fetch;
import io.monodon.lance.file.page.PageSource;
import io.monodon.lance.proto.ArrayProto.ArrayLayout;
import org.jspecify.annotations.Nullable;

/// Indices into the distinct values of a version 2.0 page. In a column of a dictionary type, a null is an entry like
/// any other. In a column of strings, index 0 is null and the entries count from 1.
final class DictionaryArray implements ArrayDecoder {
    private final PageSource source;
    private final ArrayDecoder indices;
    private final ArrayDecoder entries;
    private final int size;
    private volatile @Nullable Values dictionary;

    DictionaryArray(ArrayLayout.Dictionary layout, PageSource source) {
        this.source = source;
        indices = ArrayDecoder.of(layout.getIndices(), source);
        entries = ArrayDecoder.of(layout.getEntries(), source);
        size = Malformed.bounded(layout.getSize(), 8 * source.storedBytes() + 1, "the size of a dictionary");
    }

    @Override
    public boolean plan(Fetch fetch, long from, long to) {
        boolean ready = dictionary != null || entries.plan(fetch, 0, size);
        return indices.plan(fetch, from, to) && ready;
    }

    @Override
    public void decode(Fetch fetch, long from, long to, Values out) {
        Values known = dictionary(fetch, out);
        var numbers = new FixedValues(Unsigned.widthOf(8 * indices.plainWidth()), null);
        indices.decode(fetch, from, to, numbers);
        int[] picks = numbers.toIndices();
        for (int pick : picks) {
            out.validity().append(known.validity().get(pick));
        }
        out.gather(known, picks);
    }

    @Override
    public long decodedBytes(PageSource page, Values shape) {
        long entryBytes = page.storedBytes() - page.rowCount() * indices.plainWidth();
        return entryBytes / Math.max(1, size) * page.rowCount();
    }

    private Values dictionary(Fetch fetch, Values shape) {
        Values known = dictionary;
        if (known == null) {
            known = shape.newBuilder(null);
            known.appendNulls(source.field().get().toArrow().getDictionary() == null ? 1 : 0);
            entries.decode(fetch, 0, size, known);
            known.fillValidity();
            dictionary = known;
            source.retained().accept(known.byteSize());
        }
        return known;
    }
}
