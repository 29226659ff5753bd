package io.monodon.lance.index.text;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/// The documents of one part that hold a token, in ascending order.
///
/// @param gaps for each document in turn, the distance of each occurrence from the one before, or from 0; empty when
///     positions are not wanted
record Postings(int[] documents, int[] frequencies, int[] gaps) {
    static final int BLOCK = 128;
    static final Postings NONE = new Postings(new int[0], new int[0], new int[0]);

    int size() {
        return documents.length;
    }

    long byteSize() {
        return 100 + Integer.BYTES * (2L * size() + gaps.length);
    }

    /// Where each document's gaps start, and after those where the last one's end.
    int[] gapStarts() {
        var starts = new int[size() + 1];
        for (int i = 0; i < size(); i++) {
            starts[i + 1] = Math.addExact(starts[i], frequencies[i]);
        }
        return starts;
    }

    /// One stored block: its best score, then documents and frequencies. Only a full block names its first document
    /// apart.
    byte[] encodeBlock(int from, int to, float bestScore) {
        ByteBuffer out = buffer(2 * (to - from) + 2).putFloat(bestScore);
        int base = to - from == BLOCK ? documents[from] : 0;
        if (to - from == BLOCK) {
            out.putInt(base);
        }
        var steps = new int[to - from];
        Arrays.setAll(steps, i -> documents[from + i] - (i == 0 ? base : documents[from + i - 1]));
        Packing.write(steps, 0, steps.length, out);
        Packing.write(frequencies, from, to, out);
        return written(out);
    }

    static Postings decode(int size, IntFunction<byte[]> blocks) {
        var documents = new int[size];
        var frequencies = new int[size];
        for (int from = 0; from < size; from += BLOCK) {
            int to = Math.min(size, from + BLOCK);
            ByteBuffer in = ByteBuffer.wrap(blocks.apply(from / BLOCK))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .position(Float.BYTES);
            int document = to - from == BLOCK ? in.getInt() : 0;
            Packing.read(in, documents, from, to);
            Packing.read(in, frequencies, from, to);
            for (int i = from; i < to; i++) {
                document += documents[i];
                documents[i] = document;
            }
        }
        return new Postings(documents, frequencies, NONE.gaps);
    }

    /// The stream of all gaps, which is packed a block of documents at a time. Notes where each block starts.
    byte[] encodeGaps(IntConsumer blockOffsets) {
        ByteBuffer out = buffer(gaps.length);
        int[] starts = gapStarts();
        for (int from = 0; from < size(); from += BLOCK) {
            blockOffsets.accept(out.position());
            Packing.write(gaps, starts[from], starts[Math.min(size(), from + BLOCK)], out);
        }
        return written(out);
    }

    Postings withGaps(byte[] stream) {
        int[] starts = gapStarts();
        var decoded = new int[(int) Objects.checkIndex(starts[size()], (long) BLOCK * stream.length + 1)];
        ByteBuffer in = ByteBuffer.wrap(stream).order(ByteOrder.LITTLE_ENDIAN);
        for (int from = 0; from < size(); from += BLOCK) {
            Packing.read(in, decoded, starts[from], starts[Math.min(size(), from + BLOCK)]);
        }
        return new Postings(documents, frequencies, decoded);
    }

    private static byte[] written(ByteBuffer out) {
        var bytes = new byte[out.position()];
        out.get(0, bytes);
        return bytes;
    }

    private static ByteBuffer buffer(int values) {
        return ByteBuffer.allocate(Packing.bound(values)).order(ByteOrder.LITTLE_ENDIAN);
    }
}
