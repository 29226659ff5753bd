package io.monodon.arrow;

import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Batches pulled one at a time by one thread, so that a slow consumer slows the producer.
public interface BatchStream extends AutoCloseable {
    Schema schema();

    /// The next batch, which the caller then owns, or null after the last.
    @Nullable
    Batch next();

    @Override
    void close();
}
