package io.monodon.lance.file.v20;

import static io.monodon.lance.encoding.Malformed.require;

import io.monodon.lance.encoding.Compressor;
import io.monodon.lance.encoding.FlatCodec;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.page.Fetch;
import io.monodon.lance.file.page.PageSource;
import io.monodon.lance.proto.ArrayProto.ArrayLayout;
import io.monodon.storage.ByteRange;
import java.lang.foreign.MemorySegment;
import java.lang.ref.SoftReference;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Values side by side in a buffer of a version 2.0 page. If it is compressed, it is so as a whole.
final class FlatArray implements ArrayDecoder {
    private final FlatCodec codec;
    private final ByteRange buffer;
    private final @Nullable Compressor compressor;
    /// Kept while memory allows, since a scan reads a page in many parts.
    private volatile SoftReference<@Nullable MemorySegment> expanded = new SoftReference<>(null);

    FlatArray(ArrayLayout.Flat layout, PageSource source) {
        codec = new FlatCodec(layout.getBits());
        buffer = bufferOf(layout.getBuffer(), source);
        String scheme = layout.getCompression().getScheme();
        compressor = Compressor.named(scheme, 0).orElse(null);
        require(compressor != null || scheme.isEmpty() || scheme.equals("none"), "a compression scheme is unknown");
    }

    static ByteRange bufferOf(ArrayLayout.BufferRef reference, PageSource source) {
        require(reference.getOwner() == 0, "a page names a buffer that is not its own");
        return source.buffer(reference.getIndex());
    }

    @Override
    public boolean plan(Fetch fetch, long from, long to) {
        return compressor == null ? fetch.want(range(from, to)) : expanded.get() != null || fetch.want(buffer);
    }

    @Override
    public void decode(Fetch fetch, long from, long to, Values out) {
        int first = codec.bits() == 1 ? (int) (from % 8) : 0;
        int end = Math.toIntExact(first + to - from);
        codec.decode(List.of(plain(fetch, from, to)), end, first, end, out);
    }

    @Override
    public long plainWidth() {
        return codec.isPlain() ? codec.valueBytes() : -1;
    }

    @Override
    public MemorySegment plain(Fetch fetch, long from, long to) {
        if (compressor == null) {
            return fetch.read(range(from, to));
        }
        MemorySegment all = expanded.get();
        if (all == null) {
            all = compressor.decompress(fetch.read(buffer));
            expanded = new SoftReference<>(all);
        }
        return all.asSlice(start(from), codec.groupBytes(to) - start(from));
    }

    @Override
    public long decodedBytes(PageSource source, Values shape) {
        return source.storedBytes() * (compressor == null ? 1 : Compressor.USUAL_RATIO);
    }

    private ByteRange range(long from, long to) {
        return Fetch.within(buffer, start(from), codec.groupBytes(to));
    }

    private long start(long value) {
        return Math.multiplyExact(value, codec.bits()) / 8;
    }
}
