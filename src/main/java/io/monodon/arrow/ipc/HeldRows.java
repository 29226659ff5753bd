package io.monodon.arrow.ipc;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Batches that can be read again and again. They stay in memory up to a size, and past it all go to disk.
public final class HeldRows implements AutoCloseable {
    private final Schema schema;
    private final long memoryBytes;
    private final BufferAllocator allocator;
    private final List<Batch> held = new ArrayList<>();
    private @Nullable SpillFile spill;
    private long byteSize;
    private long rowCount;

    public HeldRows(Schema schema, long memoryBytes, BufferAllocator allocator) {
        this.schema = schema;
        this.memoryBytes = memoryBytes;
        this.allocator = allocator;
    }

    /// Borrows the batch.
    public void add(Batch batch) {
        byteSize += batch.byteSize();
        rowCount += batch.rowCount();
        if (spill == null && byteSize > memoryBytes) {
            spill = new SpillFile(schema);
            held.forEach(spill::add);
            release();
        }
        if (spill != null) {
            spill.add(batch);
        } else if (batch.rowCount() > 0) {
            List<Field> fields = schema.getFields();
            held.add(Batches.build(
                    fields.size(), batch.rowCount(), i -> Vectors.share(batch.column(i), fields.get(i), allocator)));
        }
    }

    public long rowCount() {
        return rowCount;
    }

    /// Lends each batch to `action`, in order. No batch can be added afterwards.
    public void forEach(Consumer<Batch> action) {
        if (spill == null) {
            held.forEach(action);
            return;
        }
        try (BatchStream batches = spill.read(allocator)) {
            Batches.forEach(batches, action);
        }
    }

    private void release() {
        held.forEach(Batch::close);
        held.clear();
    }

    @Override
    public void close() {
        release();
        if (spill != null) {
            spill.close();
        }
    }
}
