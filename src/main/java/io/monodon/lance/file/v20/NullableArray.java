package io.monodon.lance.file.v20;

import io.monodon.lance.encoding.BoolValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.page.Fetch;
import io.monodon.lance.file.page.PageSource;
import io.monodon.lance.proto.ArrayProto.ArrayLayout;
import org.jspecify.annotations.Nullable;

/// Values of a version 2.0 page with their validity, or with no buffers at all when every one is null.
record NullableArray(
        @Nullable ArrayDecoder validity, @Nullable ArrayDecoder values) implements ArrayDecoder {
    static final ArrayDecoder ALL_NULL = new NullableArray(null, null);

    static ArrayDecoder of(ArrayLayout.Nullable layout, PageSource source) {
        return switch (layout.getKindCase()) {
            case ALL_NULLS -> ALL_NULL;
            case SOME_NULLS ->
                new NullableArray(
                        ArrayDecoder.of(layout.getSomeNulls().getValidity(), source),
                        ArrayDecoder.of(layout.getSomeNulls().getValues(), source));
            default -> ArrayDecoder.of(layout.getNoNulls().getValues(), source);
        };
    }

    @Override
    public boolean plan(Fetch fetch, long from, long to) {
        if (validity == null || values == null) {
            return true;
        }
        boolean ready = validity.plan(fetch, from, to);
        return values.plan(fetch, from, to) && ready;
    }

    @Override
    public void decode(Fetch fetch, long from, long to, Values out) {
        if (validity == null || values == null) {
            out.appendNulls(Math.toIntExact(to - from));
            return;
        }
        var valid = new BoolValues();
        validity.decode(fetch, from, to, valid);
        out.validity().append(valid.bits(), 0, valid.count());
        values.decode(fetch, from, to, out);
    }
}
