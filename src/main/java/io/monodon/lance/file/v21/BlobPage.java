package io.monodon.lance.file.v21;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.monodon.lance.encoding.PackedStructCodec;
import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.blob.BlobDescriptor;
import io.monodon.lance.file.page.Assembler;
import io.monodon.lance.file.page.Fetch;
import io.monodon.lance.file.page.Layers;
import io.monodon.lance.file.page.Levels;
import io.monodon.lance.file.page.Page;
import io.monodon.lance.file.page.PageRows;
import io.monodon.lance.proto.PageProto.Layer;
import io.monodon.lance.proto.PageProto.PageLayout;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;

/// A page of version 1 blobs in file version 2.1 or 2.2. It wraps a page of (position, size) pairs. A null has size 0,
/// and its definition level is in bits 16 to 31 of its position.
record BlobPage(Page pairs, Layers layers) implements Page {
    private static final int LEVEL_SHIFT = 16;

    /// Writes descriptors through a writer of ordinary pages.
    static void write(PendingPage page, CodecChoice codecs, BufferAllocator allocator, PageSink sink) {
        Levels levels = page.levels(false);
        StructValues blobs = page.values().as(StructValues.class);
        MemorySegment positions = blobs.children().getFirst().plain();
        for (int row = 0; row < levels.count(); row++) {
            if (levels.definition(row) != 0) {
                positions.set(JAVA_LONG_UNALIGNED, 8L * row, (long) levels.definition(row) << LEVEL_SHIFT);
            }
        }
        PageSink wrapping = (pairs, rowCount, buffers) -> {
            var blob = PageLayout.Blob.newBuilder()
                    .setPairs(pairs)
                    .addAllLayers(levels.layers().kinds());
            sink.accept(PageLayout.newBuilder().setBlob(blob).build(), rowCount, buffers);
        };
        var allValid = new Levels(new Layers(List.of(Layer.ITEM)), null, null, levels.count());
        if (!new MiniBlockWriter(codecs, allocator, wrapping)
                .tryWrite(blobs, allValid, PackedStructCodec.of(blobs), null)) {
            throw new IllegalStateException("A chunk of blob descriptors is too large");
        }
    }

    @Override
    public void plan(Fetch fetch, PageRows rows) {
        pairs.plan(fetch, rows);
    }

    @Override
    public void read(Fetch fetch, PageRows rows, Assembler out) {
        StructValues blobs = out.values().newBuilder(null).as(StructValues.class);
        pairs.read(fetch, rows, Assembler.leafOnly(blobs));
        short[] definitions = new short[blobs.count()];
        for (int row = 0; row < definitions.length; row++) {
            BlobDescriptor blob = BlobDescriptor.at(blobs, row);
            definitions[row] = blob.size() == 0 ? (short) (blob.position() >>> LEVEL_SHIFT) : 0;
        }
        out.add(new Levels(layers, null, definitions, definitions.length), 0, definitions.length);
        out.values().append(blobs, 0, blobs.count());
    }

    @Override
    public long decodedBytes(Values shape) {
        return pairs.decodedBytes(shape);
    }
}
