package io.monodon.lance.batch;

import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// A stream's batches in pieces of at most so many rows.
final class Cuts implements BatchStream {
    private final BatchStream source;
    private final int mostRows;
    private final BufferAllocator allocator;
    private @Nullable Batch whole;
    private List<Slots> columns = List.of();
    private int given;

    Cuts(BatchStream source, int mostRows, BufferAllocator allocator) {
        this.source = source;
        this.mostRows = mostRows;
        this.allocator = allocator;
    }

    @Override
    public Schema schema() {
        return source.schema();
    }

    @Override
    public @Nullable Batch next() {
        if (whole == null || given == whole.rowCount()) {
            release();
            Batch next = source.next();
            if (next == null || next.rowCount() <= mostRows) {
                return next;
            }
            whole = next;
            columns = next.columns().stream().map(Slots::new).toList();
            given = 0;
        }
        Picks rows = new Picks().add(0, given, Math.min(mostRows, whole.rowCount() - given));
        given += rows.rowCount();
        return Batches.build(
                columns.size(),
                rows.rowCount(),
                i -> Vectors.build(
                        columns.get(i).vector().getField(),
                        allocator,
                        target -> Gather.into(target, List.of(columns.get(i)), rows)));
    }

    private void release() {
        if (whole != null) {
            whole.close();
            whole = null;
        }
    }

    @Override
    public void close() {
        try (source) {
            release();
        }
    }
}
