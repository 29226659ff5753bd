package io.monodon.sql.pool;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.base.Workers;
import java.time.Duration;

/// What statements may use.
///
/// @param memoryBytes for all statements together, of which one may take half
/// @param spillBytes for one statement
public record StatementLimits(long memoryBytes, long spillBytes, Duration timeout) {
    /// How many run at once. One caller gets all but one of these.
    public static final int AT_ONCE = Math.max(4, Workers.COUNT / 2);

    long statementBytes() {
        return memoryBytes / 2;
    }

    MonodonException outOfMemory() {
        return ErrorCode.LIMIT_EXCEEDED.error(
                "The statement needs more than its %d MiB of memory and %d MiB of spill; make it smaller, or raise MONODON_SQL_MEMORY or MONODON_SQL_SPILL"
                        .formatted(statementBytes() >> 20, spillBytes >> 20));
    }
}
