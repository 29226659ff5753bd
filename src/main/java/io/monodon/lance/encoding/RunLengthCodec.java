package io.monodon.lance.encoding;

import static io.monodon.lance.encoding.Malformed.require;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.monodon.lance.proto.PageProto.Encoding;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// Runs of equal numbers, as a buffer of the numbers and one of their lengths, a byte each. A block joins the two
/// after the size of the first.
public record RunLengthCodec(int numberWidth) implements ChunkCodec {
    private static final int LONGEST_RUN = 255;
    /// Even without any runs, a chunk of this many stays below the 32 KiB of version 2.1.
    private static final int CHUNK_VALUES = 2048;

    @Override
    public Encoding describe() {
        return Encoding.newBuilder()
                .setRunLength(Encoding.RunLength.newBuilder()
                        .setValues(FlatCodec.describe(8L * numberWidth))
                        .setLengths(FlatCodec.describe(8)))
                .build();
    }

    @Override
    public void decode(List<MemorySegment> buffers, int count, int from, int to, Values out) {
        MemorySegment numbers = buffers.get(0);
        MemorySegment lengths = buffers.get(1);
        require(count <= lengths.byteSize() * LONGEST_RUN, "runs are shorter than their chunk");
        FixedValues target = FixedValues.of(out, numberWidth);
        long at = target.extend(to - from);
        MemorySegment plain = target.data().segment();
        int next = from;
        int runEnd = 0;
        for (long run = 0; next < to; run++) {
            runEnd += Byte.toUnsignedInt(lengths.get(JAVA_BYTE, run));
            if (runEnd > next) {
                int end = Math.min(runEnd, to);
                long number = Unsigned.get(numbers, run * numberWidth, numberWidth);
                fill(plain, at + target.start(next - from), at + target.start(end - from), number);
                next = end;
            }
        }
    }

    private void fill(MemorySegment plain, long start, long end, long number) {
        long word = number;
        for (int filled = 8 * numberWidth; filled < 64; filled *= 2) {
            word |= word << filled;
        }
        long at = start;
        for (; at + 8 <= end; at += 8) {
            plain.set(JAVA_LONG_UNALIGNED, at, word);
        }
        for (; at < end; at += numberWidth) {
            Unsigned.set(plain, at, numberWidth, number);
        }
    }

    @Override
    public void encode(Values values, int from, int to, List<Bytes> buffers) {
        FixedValues numbers = FixedValues.of(values, numberWidth);
        MemorySegment plain = numbers.plain();
        for (int start = from, end; start < to; start = end) {
            long number = numbers.get(start);
            int limit = Math.min(to, start + LONGEST_RUN);
            end = start + 1;
            if (end < limit && numbers.get(end) == number) {
                // A run lasts while the bytes equal those one number earlier.
                long first = numbers.start(start);
                long last = numbers.start(limit);
                long same = MemorySegment.mismatch(plain, first, last - numberWidth, plain, first + numberWidth, last);
                end = same < 0 ? limit : end + (int) (same / numberWidth);
            }
            buffers.get(0).appendUnsigned(number, numberWidth);
            buffers.get(1).appendUnsigned(end - start, 1);
        }
    }

    @Override
    public void decodeBlock(MemorySegment block, int count, int from, int to, Values out) {
        long size = Unsigned.get(block, 0, 8);
        decode(List.of(block.asSlice(8, size), block.asSlice(8 + size)), count, from, to, out);
    }

    @Override
    public void encodeBlock(Values values, int from, int to, Bytes block) {
        var lengths = new Bytes(null);
        long at = block.extend(8);
        encode(values, from, to, List.of(block, lengths));
        Unsigned.set(block.segment(), at, 8, block.size() - at - 8);
        block.append(lengths.contents());
    }

    @Override
    public int bufferCount() {
        return 2;
    }

    @Override
    public boolean seeks() {
        return false;
    }

    @Override
    public int chunkValues(Values values, int from, int targetBytes) {
        return CHUNK_VALUES;
    }
}
