package io.monodon.arrow;

import io.monodon.base.CoreUse;
import io.monodon.base.Started;
import io.monodon.base.Workers;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Makes a stream's next batch on another thread while the consumer works on this one. Small results stay on the
/// consumer's thread, since a hand-over would cost them more than it saves.
final class ReadAhead implements BatchStream {
    private static final long LEAST_BYTES = 512 << 10;
    private static final long LEAST_ROWS = 8192;
    /// Two batches larger than this might not fit the memory where one does.
    private static final long MOST_BYTES = 32 << 20;

    private final BatchStream source;
    private @Nullable Started<@Nullable Batch> ahead;

    ReadAhead(BatchStream source) {
        this.source = source;
    }

    @Override
    public Schema schema() {
        return source.schema();
    }

    @Override
    public @Nullable Batch next() {
        Started<@Nullable Batch> started = ahead;
        ahead = null;
        Batch batch = started == null ? source.next() : started.join();
        long bytes = batch == null ? 0 : batch.byteSize();
        if (batch != null
                && (batch.rowCount() >= LEAST_ROWS || bytes >= LEAST_BYTES)
                && bytes <= MOST_BYTES
                && !CoreUse.givesWay()) {
            ahead = Workers.<@Nullable Batch>start(source::next);
        }
        return batch;
    }

    @Override
    public void close() {
        try (source) {
            if (ahead != null) {
                ahead.discard(Batch::close);
                ahead = null;
            }
        }
    }
}
