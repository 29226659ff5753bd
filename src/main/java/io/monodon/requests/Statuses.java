package io.monodon.requests;

import io.monodon.base.ErrorCode;

/// The HTTP status of each failure in the admin API, by which the audit log and the metrics know Flight's too.
public final class Statuses {
    private Statuses() {}

    public static int of(ErrorCode code) {
        return switch (code) {
            case INVALID_INPUT, LIMIT_EXCEEDED, UNSUPPORTED, COLUMN_NOT_FOUND -> 400;
            case UNAUTHENTICATED -> 401;
            case FORBIDDEN -> 403;
            case NOT_FOUND,
                    NAMESPACE_NOT_FOUND,
                    TABLE_NOT_FOUND,
                    VIEW_NOT_FOUND,
                    VERSION_NOT_FOUND,
                    TAG_NOT_FOUND,
                    BRANCH_NOT_FOUND,
                    INDEX_NOT_FOUND,
                    JOB_NOT_FOUND,
                    TRANSACTION_NOT_FOUND -> 404;
            case TIMED_OUT, CANCELLED -> 408;
            case NAMESPACE_EXISTS,
                    NAMESPACE_NOT_EMPTY,
                    TABLE_EXISTS,
                    TAG_EXISTS,
                    BRANCH_EXISTS,
                    INDEX_EXISTS,
                    INVALID_STATE,
                    CONFLICT -> 409;
            case OVERLOADED -> 429;
            case COMMIT_UNKNOWN, FILE_NOT_FOUND, DAMAGED_FILE, INTERNAL -> 500;
            case UNAVAILABLE -> 503;
        };
    }
}
