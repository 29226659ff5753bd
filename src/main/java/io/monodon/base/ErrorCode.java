package io.monodon.base;

/// Why a call failed. Each protocol maps these to its own statuses.
public enum ErrorCode {
    INVALID_INPUT,
    /// Input past a stated limit of size or nesting.
    LIMIT_EXCEEDED,
    UNSUPPORTED,
    UNAUTHENTICATED,
    FORBIDDEN,
    NAMESPACE_NOT_FOUND,
    NAMESPACE_EXISTS,
    NAMESPACE_NOT_EMPTY,
    TABLE_NOT_FOUND,
    TABLE_EXISTS,
    VIEW_NOT_FOUND,
    COLUMN_NOT_FOUND,
    VERSION_NOT_FOUND,
    TAG_NOT_FOUND,
    TAG_EXISTS,
    BRANCH_NOT_FOUND,
    BRANCH_EXISTS,
    INDEX_NOT_FOUND,
    INDEX_EXISTS,
    JOB_NOT_FOUND,
    TRANSACTION_NOT_FOUND,
    /// Something that only the admin API knows, such as a principal.
    NOT_FOUND,
    /// The object exists, but is in no state for this call.
    INVALID_STATE,
    /// Another commit came first, and this one did not apply.
    CONFLICT,
    /// The commit may or may not have applied, so its files must be kept.
    COMMIT_UNKNOWN,
    OVERLOADED,
    TIMED_OUT,
    CANCELLED,
    FILE_NOT_FOUND,
    DAMAGED_FILE,
    /// Storage or the database did not answer.
    UNAVAILABLE,
    INTERNAL;

    /// An exception with this code. The message is shown to the caller, so it names the cause.
    public MonodonException error(String message) {
        return new MonodonException(this, message, null);
    }

    public MonodonException error(String message, Throwable cause) {
        return new MonodonException(this, message, cause);
    }
}
