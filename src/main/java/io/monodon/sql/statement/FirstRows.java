package io.monodon.sql.statement;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The first rows of a result. It reads that to its end, so that the worker can be used again, and does not close it.
public final class FirstRows implements BatchStream {
    private final BatchStream result;
    private long left;
    private boolean cutShort;

    public FirstRows(BatchStream result, long most) {
        this.result = result;
        left = most;
    }

    @Override
    public Schema schema() {
        return result.schema();
    }

    @Override
    public @Nullable Batch next() {
        for (Batch batch = result.next(); batch != null; batch = result.next()) {
            int kept = (int) Math.min(left, batch.rowCount());
            left -= kept;
            if (kept == batch.rowCount()) {
                return batch;
            }
            cutShort = true;
            try (Batch whole = batch) {
                if (kept > 0) {
                    return Batches.slice(whole, 0, kept, whole.column(0).getAllocator());
                }
            }
        }
        return null;
    }

    /// Known once the rows have ended.
    public boolean isCutShort() {
        return cutShort;
    }

    @Override
    public void close() {}
}
