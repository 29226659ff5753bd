package io.monodon.lance.encoding;

import static io.monodon.lance.encoding.Malformed.require;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/// Unsigned numbers of 1, 2, 4 or 8 bytes. The format is little-endian, as is every machine that Arrow runs us on.
public final class Unsigned {
    private static final VarHandle CHARS = MethodHandles.byteArrayViewVarHandle(char[].class, LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

    private Unsigned() {}

    static long get(byte[] bytes, int offset, int width) {
        return switch (width) {
            case 1 -> Byte.toUnsignedLong(bytes[offset]);
            case 2 -> (char) CHARS.get(bytes, offset);
            case 4 -> Integer.toUnsignedLong((int) INTS.get(bytes, offset));
            case 8 -> getLong(bytes, offset);
            default -> throw unknown(width);
        };
    }

    static void set(byte[] bytes, int offset, int width, long value) {
        switch (width) {
            case 1 -> bytes[offset] = (byte) value;
            case 2 -> CHARS.set(bytes, offset, (char) value);
            case 4 -> INTS.set(bytes, offset, (int) value);
            case 8 -> setLong(bytes, offset, value);
            default -> throw unknown(width);
        }
    }

    static int getInt(byte[] bytes, int offset) {
        return (int) INTS.get(bytes, offset);
    }

    static long getLong(byte[] bytes, int offset) {
        return (long) LONGS.get(bytes, offset);
    }

    static void setLong(byte[] bytes, int offset, long value) {
        LONGS.set(bytes, offset, value);
    }

    public static long get(MemorySegment bytes, long offset, int width) {
        return switch (width) {
            case 1 -> Byte.toUnsignedLong(bytes.get(JAVA_BYTE, offset));
            case 2 -> Short.toUnsignedLong(bytes.get(JAVA_SHORT_UNALIGNED, offset));
            case 4 -> Integer.toUnsignedLong(bytes.get(JAVA_INT_UNALIGNED, offset));
            case 8 -> bytes.get(JAVA_LONG_UNALIGNED, offset);
            default -> throw unknown(width);
        };
    }

    public static void set(MemorySegment bytes, long offset, int width, long value) {
        switch (width) {
            case 1 -> bytes.set(JAVA_BYTE, offset, (byte) value);
            case 2 -> bytes.set(JAVA_SHORT_UNALIGNED, offset, (short) value);
            case 4 -> bytes.set(JAVA_INT_UNALIGNED, offset, (int) value);
            case 8 -> bytes.set(JAVA_LONG_UNALIGNED, offset, value);
            default -> throw unknown(width);
        }
    }

    public static boolean isWidth(long width) {
        return width == 1 || width == 2 || width == 4 || width == 8;
    }

    /// The bytes of a number that a file says has this many bits.
    public static int widthOf(long bits) {
        require(bits % 8 == 0 && isWidth(bits / 8), "a number has neither 8, 16, 32 nor 64 bits");
        return (int) (bits / 8);
    }

    public static int bitsFor(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value);
    }

    private static Malformed unknown(int width) {
        return new Malformed("a number has " + width + " bytes");
    }
}
