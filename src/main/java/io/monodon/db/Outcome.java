package io.monodon.db;

import io.monodon.base.ErrorCode;

/// How a write ended. Only `APPLIED` changed anything, and `UNKNOWN` may have.
public enum Outcome {
    APPLIED,
    /// A statement found no row to change, or lost a deadlock.
    STALE,
    DUPLICATE,
    /// A row's parent is gone, or a deleted row still has children.
    ORPHAN,
    /// A folder lies inside or around one that has an owner.
    OVERLAP,
    /// The reply was lost.
    UNKNOWN;

    /// Fails if the reply was lost.
    public Outcome known(String whether) {
        if (this == UNKNOWN) {
            throw ErrorCode.UNAVAILABLE.error("The database did not say whether " + whether);
        }
        return this;
    }
}
