package io.monodon.base;

import java.util.Optional;
import java.util.function.Supplier;

/// The one rule for whether what was written for a commit may be deleted. Closing deletes it, unless a commit has
/// applied or may have. What is kept needlessly is an orphan, which cleanup removes in time.
///
/// ```
/// try (var rollback = new Rollback(() -> delete(files))) {
///     write(files);
///     return rollback.commit(() -> commit(files));
/// }
/// ```
public final class Rollback implements AutoCloseable {
    private final Runnable delete;
    private boolean mayHaveApplied;

    public Rollback(Runnable delete) {
        this.delete = delete;
    }

    /// For what has been written already.
    public static <T> T committing(Supplier<T> commit, Runnable delete) {
        try (var rollback = new Rollback(delete)) {
            return rollback.commit(commit);
        }
    }

    /// Runs the commit, in which nothing may be refused once it has applied.
    public <T> T commit(Supplier<T> commit) {
        mayHaveApplied = true;
        try {
            return commit.get();
        } catch (MonodonException e) {
            mayHaveApplied &= !isRefusal(e.code());
            throw e;
        }
    }

    /// As [#commit], for one without a result.
    public void run(Runnable commit) {
        var _ = commit(() -> {
            commit.run();
            return true;
        });
    }

    /// Works out the next try inside [#commit], when no earlier one has applied. Empty means that there is none.
    public <T> Optional<T> plan(Supplier<Optional<T>> plan) {
        mayHaveApplied = false;
        Optional<T> planned = plan.get();
        mayHaveApplied = planned.isPresent();
        return planned;
    }

    /// Only a refusal proves that nothing applied. An outage, a damaged file or a fault of ours does not.
    private static boolean isRefusal(ErrorCode code) {
        return switch (code) {
            case CONFLICT,
                    INVALID_INPUT,
                    INVALID_STATE,
                    LIMIT_EXCEEDED,
                    UNSUPPORTED,
                    UNAUTHENTICATED,
                    FORBIDDEN,
                    NAMESPACE_NOT_FOUND,
                    NAMESPACE_EXISTS,
                    TABLE_NOT_FOUND,
                    TABLE_EXISTS,
                    VIEW_NOT_FOUND,
                    COLUMN_NOT_FOUND,
                    BRANCH_NOT_FOUND,
                    INDEX_NOT_FOUND,
                    INDEX_EXISTS,
                    OVERLOADED,
                    TIMED_OUT,
                    CANCELLED -> true;
            default -> false;
        };
    }

    @Override
    public void close() {
        if (!mayHaveApplied) {
            delete.run();
        }
    }
}
