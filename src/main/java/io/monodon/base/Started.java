package io.monodon.base;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.NonNull;
import org.jspecify.annotations.Nullable;

/// Work that has begun on another thread, as by [Workers#start]. Its owner either joins or discards it.
public final class Started<T extends @Nullable Object> {
    private final CompletableFuture<T> outcome;

    public Started(CompletableFuture<T> outcome) {
        this.outcome = outcome;
    }

    /// Waits for the result, or throws what the work threw.
    public T join() {
        try {
            return outcome.join();
        } catch (CompletionException e) {
            switch (e.getCause()) {
                case RuntimeException cause -> throw cause;
                case Error cause -> throw cause;
                case null, default -> throw e;
            }
        }
    }

    /// Waits for the work to end, and frees its result if it has one. Nobody wants to know of its failure any more.
    public void discard(Consumer<@NonNull T> free) {
        T result = outcome.exceptionally(_ -> null).join();
        if (result != null) {
            free.accept(result);
        }
    }

    public boolean isDone() {
        return outcome.isDone();
    }
}
