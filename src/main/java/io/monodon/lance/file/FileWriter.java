package io.monodon.lance.file;

import io.monodon.base.ErrorCode;
import io.monodon.lance.batch.Batch;
import io.monodon.lance.batch.LanceSchema;
import io.monodon.storage.ObjectStore;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;

/// Writes a data file.
public final class FileWriter implements AutoCloseable {
    public FileWriter(
            ObjectStore folder, String name, LanceSchema schema, FileVersion version, BufferAllocator allocator) {
        throw ErrorCode.UNSUPPORTED.error("Cannot write " + name);
    }

    public void write(Batch batch) {}

    public long bytesWritten() {
        return 0;
    }

    public WrittenFile finish() {
        return new WrittenFile(0, 0, List.of(), List.of());
    }

    @Override
    public void close() {}
}
