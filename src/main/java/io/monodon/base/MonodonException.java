package io.monodon.base;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A failure that a caller can act on. Made by [ErrorCode#error(String)].
public final class MonodonException extends RuntimeException {
    private final ErrorCode code;

    MonodonException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    /// The failure of ours that a library has wrapped, or else the same exception.
    public static RuntimeException unwrap(RuntimeException thrown) {
        for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
            if (cause instanceof MonodonException known) {
                return known;
            }
        }
        return thrown;
    }

    public ErrorCode code() {
        return code;
    }

    /// For a catch block that takes only some failures as an answer.
    public void rethrowUnless(ErrorCode... expected) {
        if (!List.of(expected).contains(code)) {
            throw this;
        }
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
