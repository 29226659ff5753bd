package io.monodon.lance.file.v21;

import io.monodon.lance.encoding.Bytes;
import io.monodon.lance.encoding.Unsigned;
import io.monodon.lance.proto.PageProto.PageLayout;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/// The buffers of one chunk of a mini-block page.
///
/// A chunk begins with its count of levels and the size of each buffer, in 2 bytes each except that the sizes of value
/// buffers may take 4. That header, the levels that the page has and the value buffers are each padded to 8 bytes.
record Chunk(int levelCount, MemorySegment repetitions, MemorySegment definitions, List<MemorySegment> values) {
    static final int ALIGNMENT = 8;

    static Chunk parse(MemorySegment bytes, PageLayout.MiniBlock layout) {
        int levelBuffers = (layout.hasRepetition() ? 1 : 0) + (layout.hasDefinition() ? 1 : 0);
        int sizeBytes = layout.getWideSizes() ? 4 : 2;
        var buffers = new MemorySegment[levelBuffers + (int) layout.getValueBuffers()];
        long header = 2;
        long offset = header + 2L * levelBuffers + sizeBytes * layout.getValueBuffers();
        for (int i = 0; i < buffers.length; i++) {
            int width = i < levelBuffers ? 2 : sizeBytes;
            offset += -offset & (ALIGNMENT - 1);
            buffers[i] = bytes.asSlice(offset, Unsigned.get(bytes, header, width));
            offset += buffers[i].byteSize();
            header += width;
        }
        return new Chunk(
                (int) Unsigned.get(bytes, 0, 2),
                layout.hasRepetition() ? buffers[0] : MemorySegment.NULL,
                layout.hasDefinition() ? buffers[levelBuffers - 1] : MemorySegment.NULL,
                Arrays.asList(levelBuffers == 0 ? buffers : Arrays.copyOfRange(buffers, levelBuffers, buffers.length)));
    }

    /// Appends a chunk, unless a size is too large for its header.
    static boolean write(int levelCount, List<Bytes> levels, List<Bytes> values, boolean wideSizes, Bytes out) {
        if (levelCount > 0xFFFF || levels.stream().anyMatch(buffer -> buffer.size() > 0xFFFF)) {
            return false;
        }
        long start = out.size();
        out.appendUnsigned(levelCount, 2);
        levels.forEach(buffer -> out.appendUnsigned(buffer.size(), 2));
        values.forEach(buffer -> out.appendUnsigned(buffer.size(), wideSizes ? 4 : 2));
        out.pad(ALIGNMENT);
        for (List<Bytes> buffers : List.of(levels, values)) {
            for (Bytes buffer : buffers) {
                out.append(buffer.contents());
                out.pad(ALIGNMENT);
            }
        }
        return out.size() - start <= (wideSizes ? 1L << 31 : 32 << 10);
    }
}
