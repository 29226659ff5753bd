package io.monodon.lance.kernel;

/// The type of a stored vector's items.
public enum Element {
    FLOAT16(2),
    FLOAT32(4),
    FLOAT64(8),
    UINT8(1),
    INT8(1);

    private final int bytes;

    Element(int bytes) {
        this.bytes = bytes;
    }

    public int bytes() {
        return bytes;
    }
}
