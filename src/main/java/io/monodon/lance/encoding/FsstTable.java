package io.monodon.lance.encoding;

import static io.monodon.lance.encoding.Malformed.require;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.google.protobuf.ByteString;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;

/// Up to 255 symbols of 1 to 8 bytes. FSST writes each as its one-byte code, and any other byte after [#ESCAPE].
///
/// The stored table always has 2312 bytes: a header, 8 bytes for each symbol in use, then their lengths.
public final class FsstTable {
    public static final int STORED_BYTES = 2312;

    /// A guess at how much text shrinks.
    public static final int USUAL_RATIO = 2;

    static final int ESCAPE = 255;

    private static final long MAGIC = 0x46535354L << 32;
    private static final long IN_USE = 1 << 24;

    private final long[] symbols = new long[256];
    private final int[] lengths = new int[256];
    private int size;

    /// The table in these bytes, or nothing if they say that the strings were left plain.
    public static Optional<FsstTable> parse(ByteString stored) {
        require(stored.size() == STORED_BYTES, "an FSST table has the wrong size");
        ByteBuffer bytes = stored.asReadOnlyByteBuffer().order(LITTLE_ENDIAN);
        long header = bytes.getLong();
        require((header & MAGIC) == MAGIC, "an FSST table has the wrong header");
        if ((header & IN_USE) == 0) {
            return Optional.empty();
        }
        var table = new FsstTable();
        table.size = (int) (header & 0xFF);
        for (int code = 0; code < table.size; code++) {
            table.symbols[code] = bytes.getLong();
        }
        for (int code = 0; code < table.size; code++) {
            table.lengths[code] = Malformed.bounded(bytes.get(), 8, "the length of an FSST symbol");
        }
        return Optional.of(table);
    }

    ByteString store() {
        ByteBuffer bytes = ByteBuffer.allocate(STORED_BYTES).order(LITTLE_ENDIAN);
        bytes.putLong(MAGIC | IN_USE | size);
        for (int code = 0; code < size; code++) {
            bytes.putLong(symbols[code]);
        }
        for (int code = 0; code < size; code++) {
            bytes.put((byte) lengths[code]);
        }
        return ByteString.copyFrom(bytes.clear());
    }

    int size() {
        return size;
    }

    long symbol(int code) {
        return symbols[code];
    }

    int length(int code) {
        return lengths[code];
    }

    void add(long symbol, int length) {
        symbols[size] = symbol;
        lengths[size++] = length;
    }

    /// Appends the strings for which these are the codes.
    public void expand(VariableValues coded, VariableValues out) {
        byte[] codes = coded.data().contents().toArray(JAVA_BYTE);
        int[] ends = coded.offsets().ends(0, coded.count());
        byte[] plain = out.scratch(Math.multiplyExact(8, codes.length));
        int written = 0;
        for (int i = 0, start = 0; i < ends.length; i++) {
            written = expand(codes, start, ends[i], plain, written);
            start = ends[i];
            ends[i] = written;
        }
        out.offsets().append(ends, ends.length);
        out.data().append(plain, written);
    }

    /// Appends the one string for which these are the codes.
    void expand(MemorySegment bytes, long offset, int length, VariableValues out) {
        // The codes lie after the room for the longest string that they could stand for.
        int end = Math.multiplyExact(9, length);
        byte[] both = out.scratch(end);
        MemorySegment.copy(bytes, JAVA_BYTE, offset, both, end - length, length);
        out.data().append(both, expand(both, end - length, end, both, 0));
        out.endValue();
    }

    private int expand(byte[] codes, int start, int end, byte[] plain, int offset) {
        int written = offset;
        int next = start;
        long[] bytesOf = symbols;
        int[] lengthOf = lengths;
        // Masks that come from the tables' lengths spare the JIT its checks of their bounds.
        int symbolMask = bytesOf.length - 1;
        int lengthMask = lengthOf.length - 1;
        while (next < end) {
            if (next + 4 <= end) {
                int four = (int) Unsigned.get(codes, next, 4);
                // A byte of all ones carries into its top bit; without one, there is no escape among the four.
                if ((((four & 0x7F7F7F7F) + 0x01010101) & four & 0x80808080) == 0) {
                    int second = written + lengthOf[four & lengthMask];
                    int third = second + lengthOf[four >>> 8 & lengthMask];
                    int fourth = third + lengthOf[four >>> 16 & lengthMask];
                    Unsigned.setLong(plain, written, bytesOf[four & symbolMask]);
                    Unsigned.setLong(plain, second, bytesOf[four >>> 8 & symbolMask]);
                    Unsigned.setLong(plain, third, bytesOf[four >>> 16 & symbolMask]);
                    Unsigned.setLong(plain, fourth, bytesOf[four >>> 24 & symbolMask]);
                    written = fourth + lengthOf[four >>> 24 & lengthMask];
                    next += 4;
                    continue;
                }
            }
            int code = codes[next++] & 0xFF;
            if (code == ESCAPE) {
                plain[written++] = codes[Objects.checkIndex(next++, end)];
            } else {
                Unsigned.setLong(plain, written, bytesOf[code]);
                written += lengthOf[code];
            }
        }
        return written;
    }
}
