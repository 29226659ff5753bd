package io.monodon.lance.file.blob;

import io.monodon.base.ErrorCode;
import io.monodon.storage.ByteRange;
import io.monodon.storage.StoredFile;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// One open blob, any range of which can be read without the rest.
public final class Blob implements AutoCloseable {
    private final StoredFile file;
    private final ByteRange range;
    private final Runnable release;

    /// Opens the object that holds an external blob, or refuses to.
    public interface Resolver {
        /// @param baseId the base path that `uri` is relative to, or 0 if it is absolute
        StoredFile open(int baseId, String uri);
    }

    /// Runs `release` when it is closed, or if the range is not in the file.
    Blob(StoredFile file, ByteRange range, Runnable release) {
        this.file = file;
        this.range = range;
        this.release = release;
        try {
            file.checkRange(range.position(), range.length());
        } catch (RuntimeException e) {
            release.run();
            throw e;
        }
    }

    public long size() {
        return range.length();
    }

    /// Some of the bytes, valid until the blob is closed.
    public MemorySegment read(long offset, long length) {
        if (offset < 0 || length < 0 || length > size() - offset) {
            throw ErrorCode.INVALID_INPUT.error(
                    "A blob of %d bytes has no %d bytes at offset %d".formatted(size(), length, offset));
        }
        return length == 0 ? MemorySegment.ofArray(new byte[0]) : file.read(range.position() + offset, length);
    }

    /// Another blob of the same file, which is valid until this one is closed.
    Blob beside(BlobDescriptor other) {
        return new Blob(file, new ByteRange(other.position(), other.size()), () -> {});
    }

    /// Up to `most` bytes of each of some blobs of one file.
    static List<MemorySegment> readStarts(List<Blob> blobs, long most) {
        return blobs.getFirst()
                .file
                .read(blobs.stream()
                        .map(blob -> new ByteRange(blob.range.position(), Math.min(most, blob.size())))
                        .toList());
    }

    @Override
    public void close() {
        release.run();
    }
}
