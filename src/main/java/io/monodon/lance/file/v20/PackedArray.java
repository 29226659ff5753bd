package io.monodon.lance.file.v20;

import io.monodon.lance.encoding.PackedStructCodec;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.page.Fetch;
import io.monodon.lance.file.page.PageSource;
import io.monodon.lance.proto.ArrayProto.ArrayLayout;
import io.monodon.storage.ByteRange;
import java.util.List;

/// Packed structs in a version 2.0 page.
record PackedArray(PackedStructCodec codec, ByteRange buffer) implements ArrayDecoder {
    static PackedArray of(ArrayLayout.PackedStruct layout, PageSource source) {
        List<Long> widths = layout.getChildrenList().stream()
                .map(child -> ArrayDecoder.of(child, source).plainWidth())
                .toList();
        return new PackedArray(new PackedStructCodec(widths), FlatArray.bufferOf(layout.getBuffer(), source));
    }

    @Override
    public boolean plan(Fetch fetch, long from, long to) {
        return fetch.want(range(from, to));
    }

    @Override
    public void decode(Fetch fetch, long from, long to, Values out) {
        int count = Math.toIntExact(to - from);
        codec.decode(List.of(fetch.read(range(from, to))), count, 0, count, out);
    }

    private ByteRange range(long from, long to) {
        return Fetch.within(buffer, from * codec.valueBytes(), to * codec.valueBytes());
    }
}
