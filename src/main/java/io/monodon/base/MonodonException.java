package io.monodon.base;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/// A failure that a caller can act on. Made by [ErrorCode#error(String)].
public final class MonodonException extends RuntimeException {
    private final ErrorCode code;

    MonodonException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    public ErrorCode code() {
        return code;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
