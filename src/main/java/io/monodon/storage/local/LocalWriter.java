package io.monodon.storage.local;

import io.monodon.base.CoreUse;
import io.monodon.base.Started;
import io.monodon.base.Workers;
import io.monodon.storage.ObjectWriter;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// Writes a new local file, gathering small writes into larger ones.
final class LocalWriter implements ObjectWriter {
    private static final int BUFFER_BYTES = 64 << 10;
    /// The JDK copies heap bytes through a native buffer of the write's size, so that size is bounded.
    private static final int LARGEST_WRITE = 4 << 20;

    /// A large file goes to the disk while it is written, so that its commit has little left to wait for.
    private static final long SYNC_STEP = 16 << 20;

    private final Path path;
    private final LongConsumer meter;
    private final FileChannel channel;
    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
    private long position;
    private long syncedUpTo;
    private @Nullable Started<Boolean> syncing;
    private boolean committed;

    LocalWriter(Path path, LongConsumer meter) throws IOException {
        this.meter = meter;
        this.path = path;
        channel = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    }

    @Override
    public void write(MemorySegment bytes) {
        long size = bytes.byteSize();
        try {
            if (size > buffer.remaining()) {
                flush();
            }
            if (size <= buffer.remaining()) {
                MemorySegment.ofBuffer(buffer).copyFrom(bytes);
                buffer.position(buffer.position() + (int) size);
            } else {
                writeFully(channel, bytes);
            }
        } catch (IOException e) {
            throw LocalStore.failure("write", path, e);
        }
        position += size;
        if (position - syncedUpTo >= SYNC_STEP && (syncing == null || syncing.isDone())) {
            awaitSync();
            syncedUpTo = position;
            syncing = Workers.start(this::sync);
        }
    }

    private boolean sync() {
        try {
            CoreUse.sync(channel, false);
            return true;
        } catch (IOException e) {
            throw LocalStore.failure("write", path, e);
        }
    }

    /// The system reports a lost write only once, so every sync's outcome counts.
    private void awaitSync() {
        if (syncing != null) {
            syncing.join();
        }
    }

    /// A segment over any array but `byte[]` cannot be viewed as a buffer.
    private static ByteBuffer asBuffer(MemorySegment bytes) {
        boolean viewable = bytes.isNative() || bytes.heapBase().orElse(null) instanceof byte[];
        return viewable ? bytes.asByteBuffer() : ByteBuffer.wrap(bytes.toArray(ValueLayout.JAVA_BYTE));
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public void commit() {
        try {
            flush();
            awaitSync();
            sync();
            LocalStore.syncFolderOf(path);
            committed = true;
            meter.accept(position);
        } catch (IOException e) {
            throw LocalStore.failure("write", path, e);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
            if (!committed) {
                Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            throw LocalStore.failure("close", path, e);
        }
    }

    private void flush() throws IOException {
        writeFully(channel, MemorySegment.ofBuffer(buffer.flip()));
        buffer.clear();
    }

    static void writeFully(FileChannel channel, MemorySegment bytes) throws IOException {
        for (long done = 0; done < bytes.byteSize(); ) {
            done += channel.write(asBuffer(bytes.asSlice(done, Math.min(LARGEST_WRITE, bytes.byteSize() - done))));
        }
    }
}
