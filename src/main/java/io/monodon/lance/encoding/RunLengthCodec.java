package io.monodon.lance.encoding;

import static io.monodon.lance.encoding.Malformed.require;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.monodon.lance.proto.PageProto.Encoding;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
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
        byte[] numbers = buffers.get(0).toArray(JAVA_BYTE);
        byte[] lengths = buffers.get(1).toArray(JAVA_BYTE);
        require(count <= (long) lengths.length * LONGEST_RUN, "runs are shorter than their chunk");
        // Runs are written 8 bytes at a time, and the next run overwrites the excess.
        byte[] plain = new byte[Math.multiplyExact(to - from + Long.BYTES, numberWidth)];
        long everyLane = FastLanes.everyLane(8 * numberWidth);
        int next = from;
        int runEnd = 0;
        for (int run = 0; next < to; run++) {
            runEnd += Byte.toUnsignedInt(lengths[run]);
            if (runEnd > next) {
                int end = Math.min(runEnd, to);
                long word = Unsigned.get(numbers, run * numberWidth, numberWidth) * everyLane;
                for (int at = (next - from) * numberWidth; at < (end - from) * numberWidth; at += Long.BYTES) {
                    Unsigned.setLong(plain, at, word);
                }
                next = end;
            }
        }
        FixedValues.of(out, numberWidth).appendPlain(MemorySegment.ofArray(plain), 0, to - from);
    }

    @Override
    public void encode(Values values, int from, int to, List<Bytes> buffers) {
        FixedValues numbers = FixedValues.of(values, numberWidth);
        byte[] plain = numbers.plain()
                .asSlice(numbers.start(from), numbers.start(to - from))
                .toArray(JAVA_BYTE);
        for (int start = 0, end; start < plain.length; start = end) {
            long number = Unsigned.get(plain, start, numberWidth);
            int limit = Math.min(plain.length, start + LONGEST_RUN * numberWidth);
            end = start + numberWidth;
            if (end < limit && Unsigned.get(plain, end, numberWidth) == number) {
                // A run lasts while the bytes equal those one number earlier.
                int same = Arrays.mismatch(plain, start, limit - numberWidth, plain, end, limit);
                end = same < 0 ? limit : end + (same & -numberWidth);
            }
            buffers.get(0).appendUnsigned(number, numberWidth);
            buffers.get(1).appendUnsigned((end - start) >>> Integer.numberOfTrailingZeros(numberWidth), 1);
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
        block.set(at, 8, block.size() - at - 8);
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
