package io.monodon.storage.local;

import io.monodon.storage.StoredFile;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/// A local file mapped whole.
final class MappedFile implements StoredFile {
    /// Closing a shared arena waits for every thread to reach a safepoint, so no request does it.
    private static final Executor UNMAPPER = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("unmapper").daemon().factory());

    private final String name;
    private final Arena arena = Arena.ofShared();
    private final MemorySegment bytes;

    MappedFile(Path path) throws IOException {
        name = path.toString();
        try (var channel = FileChannel.open(path)) {
            bytes = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public long size() {
        return bytes.byteSize();
    }

    @Override
    public MemorySegment read(long position, long length) {
        checkRange(position, length);
        return bytes.asSlice(position, length);
    }

    @Override
    public boolean isMapped() {
        return true;
    }

    @Override
    public boolean hasShrunk() {
        try {
            return Files.size(Path.of(name)) < size();
        } catch (IOException _) {
            // A deleted file keeps its bytes for as long as it is mapped.
            return false;
        }
    }

    @Override
    public void close() {
        UNMAPPER.execute(arena::close);
    }
}
