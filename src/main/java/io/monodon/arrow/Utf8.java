package io.monodon.arrow;

import com.google.protobuf.UnsafeByteOperations;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/// Strings as UTF-8 bytes.
public final class Utf8 {
    private Utf8() {}

    public static boolean isAscii(MemorySegment bytes) {
        long words = bytes.byteSize() / Long.BYTES;
        long all = 0;
        for (long i = 0; i < words; i++) {
            all |= bytes.getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, i);
        }
        for (long i = words * Long.BYTES; i < bytes.byteSize(); i++) {
            all |= bytes.get(ValueLayout.JAVA_BYTE, i);
        }
        return (all & 0x8080808080808080L) == 0;
    }

    public static boolean isValid(MemorySegment bytes) {
        return UnsafeByteOperations.unsafeWrap(bytes.toArray(ValueLayout.JAVA_BYTE))
                .isValidUtf8();
    }

    /// Orders strings as their UTF-8 bytes do. Java's own order differs above U+FFFF.
    public static int compare(String left, String right) {
        for (int i = 0; i < Math.min(left.length(), right.length()); i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Integer.compare(left.codePointAt(i), right.codePointAt(i));
            }
        }
        return Integer.compare(left.length(), right.length());
    }
}
