package io.monodon.lance.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// The rows of its input from `offset` up to, and without, `end`.
final class Limit extends RowSource {
    private final RowSource input;
    private final long offset;
    private final long end;
    private long seen;

    Limit(RowSource input, long offset, long end) {
        super(List.of(input));
        this.input = input;
        this.offset = offset;
        this.end = end;
    }

    /// Clients send the largest long for no limit, so the sum must not overflow.
    static long end(long offset, long limit) {
        return offset + Math.min(limit, Long.MAX_VALUE - offset);
    }

    @Override
    @Nullable
    Hits produce() {
        Hits hits = seen >= end ? null : input.next();
        if (hits == null) {
            return null;
        }
        long before = seen;
        seen += hits.size();
        return hits.slice(Math.clamp(offset - before, 0, hits.size()), Math.clamp(end - before, 0, hits.size()));
    }

    @Override
    String describe() {
        return "Limit: offset=" + offset + (end == Long.MAX_VALUE ? "" : ", limit=" + (end - offset));
    }
}
