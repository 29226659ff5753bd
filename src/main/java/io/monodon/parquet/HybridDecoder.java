package io.monodon.parquet;

import static io.monodon.lance.encoding.Malformed.require;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/// Reads Parquet's mix of repeated and bit-packed runs, in which levels and dictionary indices are kept, many values
/// at a time.
final class HybridDecoder {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /// A copy, padded so that 8 bytes can be read anywhere.
    private final byte[] bytes;

    private final int length;
    private final int width;
    private long bit;
    private long left;
    private boolean packed;
    private int repeated;

    HybridDecoder(int width, ByteBuffer stored) {
        require(width >= 0 && width <= Integer.SIZE, "a run has numbers of more than 32 bits");
        this.width = width;
        length = stored.remaining();
        bytes = new byte[length + 2 * Long.BYTES];
        stored.get(bytes, 0, length);
    }

    void read(int[] into, int from, int to) {
        long mask = (1L << width) - 1;
        while (from < to) {
            if (left == 0) {
                beginRun();
            }
            int end = from + (int) Math.min(left, to - from);
            left -= end - from;
            if (packed) {
                long at = bit;
                bit += (long) (end - from) * width;
                require(bit <= (long) length * Byte.SIZE, "a page ends within a run");
                for (int i = from; i < end; i++, at += width) {
                    into[i] = (int) ((long) LONGS.get(bytes, (int) (at >>> 3)) >>> (at & 7) & mask);
                }
            } else {
                Arrays.fill(into, from, end, repeated);
            }
            from = end;
        }
    }

    private void beginRun() {
        int at = (int) (bit >>> 3);
        long header = 0;
        for (int shift = 0; shift == 0 || bytes[at - 1] < 0; shift += 7) {
            require(at < length && shift < Integer.SIZE, "a page has fewer values than it says");
            header |= (bytes[at++] & 0x7FL) << shift;
        }
        packed = (header & 1) != 0;
        left = packed ? (header >>> 1) * Byte.SIZE : header >>> 1;
        if (!packed) {
            repeated = (int) ((long) LONGS.get(bytes, at) & (1L << width) - 1);
            at += Math.ceilDiv(width, Byte.SIZE);
            require(at <= length, "a page ends within a run");
        }
        bit = (long) at * Byte.SIZE;
    }
}
