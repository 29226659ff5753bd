package io.monodon.lance.encoding;

/// Stored bytes that contradict themselves or the schema. The reader adds the name of the file.
public final class Malformed extends RuntimeException {
    public Malformed(String problem) {
        super(problem);
    }

    public Malformed(String problem, Throwable cause) {
        super(problem, cause);
    }

    public static void require(boolean condition, String problem) {
        if (!condition) {
            throw new Malformed(problem);
        }
    }

    /// A stored count or size, which must lie between 0 and `limit`.
    public static int bounded(long value, long limit, String what) {
        if (value < 0 || value > Math.min(limit, Integer.MAX_VALUE - 8)) {
            throw new Malformed(what + " is out of range: " + Long.toUnsignedString(value));
        }
        return (int) value;
    }
}
