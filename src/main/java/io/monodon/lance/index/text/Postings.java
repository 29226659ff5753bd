package io.monodon.lance.index.text;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/// The documents of one part that hold a token, in ascending order.
///
/// @param gaps for each document in turn, the distance of each occurrence from the one before, or from 0; empty when
///     positions are not wanted
/// @param bests for each block, its best score within the part for a weight of 1
record Postings(int[] documents, int[] frequencies, int[] gaps, float[] bests) {
    static final int BLOCK = 128;
    static final Postings NONE = new Postings(new int[0], new int[0], new int[0], new float[0]);

    static Postings of(int[] documents, int[] frequencies, Documents part) {
        var bm25 = Bm25.of(part);
        var bests = new float[Math.ceilDiv(documents.length, BLOCK)];
        for (int i = 0; i < documents.length; i++) {
            bests[i / BLOCK] = Math.max(bests[i / BLOCK], bm25.score(1, frequencies[i], part.lengths()[documents[i]]));
        }
        return new Postings(documents, frequencies, NONE.gaps, bests);
    }

    Postings withGaps(int[] all) {
        return new Postings(documents, frequencies, all, bests);
    }

    int size() {
        return documents.length;
    }

    long byteSize() {
        return 100 + Integer.BYTES * (2L * size() + gaps.length + bests.length);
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

    /// @param older whether a last block that is not full holds plain integers, as Lance 7 wrote it
    static Postings decode(int size, IntFunction<byte[]> blocks, boolean older, Documents part) {
        var documents = new int[size];
        var frequencies = new int[size];
        for (int from = 0; from < size; from += BLOCK) {
            int to = Math.min(size, from + BLOCK);
            ByteBuffer in = reading(blocks.apply(from / BLOCK)).position(Float.BYTES);
            if (older && to - from < BLOCK) {
                in.asIntBuffer().get(documents, from, to - from).get(frequencies, from, to - from);
            } else {
                readAscending(in, documents, from, to);
                Packing.read(in, frequencies, from, to);
            }
        }
        for (int i = 1; i < size; i++) {
            Objects.checkIndex(documents[i - 1], documents[i]);
        }
        return of(documents, frequencies, part);
    }

    private static void readAscending(ByteBuffer in, int[] values, int from, int to) {
        int value = to - from == BLOCK ? in.getInt() : 0;
        Packing.read(in, values, from, to);
        for (int i = from; i < to; i++) {
            value += values[i];
            values[i] = value;
        }
    }

    /// Lance 7 stores a list for each document: the count of its positions, and then blocks of them.
    Postings withOlderPositions(List<?> stored) {
        IntStream.Builder all = IntStream.builder();
        for (int i = 0; i < size(); i++) {
            List<?> blocks = (List<?>) stored.get(i);
            var positions = new int[BLOCK];
            for (int from = 0, last = 0; from < frequencies[i]; from += BLOCK) {
                int count = Math.min(BLOCK, frequencies[i] - from);
                ByteBuffer in = reading((byte[]) blocks.get(1 + from / BLOCK));
                if (count == BLOCK) {
                    readAscending(in, positions, 0, BLOCK);
                } else {
                    in.asIntBuffer().get(positions, 0, count);
                }
                for (int at = 0; at < count; last = positions[at++]) {
                    all.add(positions[at] - last);
                }
            }
        }
        return withGaps(all.build().toArray());
    }

    private static ByteBuffer reading(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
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
        ByteBuffer in = reading(stream);
        for (int from = 0; from < size(); from += BLOCK) {
            Packing.read(in, decoded, starts[from], starts[Math.min(size(), from + BLOCK)]);
        }
        return withGaps(decoded);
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
