package io.monodon.derive.column;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.util.EnumSet;
import java.util.function.Supplier;

/// Keeps work that fails from leaving files behind, each of which would block an erasure until it is an orphan.
public final class NewFiles {
    private NewFiles() {}

    /// Runs work that ends in a commit, and `discard` if that is certain not to have applied.
    public static <T> T committing(Supplier<T> work, Runnable discard) {
        try {
            return work.get();
        } catch (MonodonException e) {
            if (EnumSet.of(ErrorCode.CONFLICT, ErrorCode.CANCELLED, ErrorCode.INVALID_INPUT, ErrorCode.INVALID_STATE)
                    .contains(e.code())) {
                discard.run();
            }
            throw e;
        }
    }
}
