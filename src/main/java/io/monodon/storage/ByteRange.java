package io.monodon.storage;

/// A part of a file.
public record ByteRange(long position, long length) {
    public long end() {
        return position + length;
    }
}
