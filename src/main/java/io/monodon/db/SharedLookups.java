package io.monodon.db;

import static java.util.Objects.requireNonNull;

import io.monodon.base.Started;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Lets lookups that arrive while others are under way go to the database together. A lookup never joins a statement
/// that has begun, so its answer is as fresh as one of its own would be.
final class SharedLookups<K, V> {
    private static final int MOST_KEYS = 32;
    /// A slow statement, or a dead connection, holds up those behind it no longer than this.
    private static final long PATIENCE_MILLIS = 20;

    private final Semaphore turns;
    private final Function<Set<K>, Map<K, V>> lookUp;
    private @Nullable Round<K, V> open;

    private record Round<K, V>(Set<K> keys, CompletableFuture<Map<K, V>> answers) {}

    SharedLookups(int atOnce, Function<Set<K>, Map<K, V>> lookUp) {
        turns = new Semaphore(atOnce);
        this.lookUp = lookUp;
    }

    V get(K key) {
        Round<K, V> round;
        boolean first;
        synchronized (this) {
            if (open == null || open.keys().size() == MOST_KEYS) {
                open = new Round<>(new HashSet<>(), new CompletableFuture<>());
            }
            round = open;
            first = round.keys().isEmpty();
            round.keys().add(key);
        }
        if (first) {
            run(round);
        }
        return requireNonNull(new Started<>(round.answers()).join().get(key));
    }

    private void run(Round<K, V> round) {
        boolean inTurn = awaitTurn();
        try {
            synchronized (this) {
                open = round.equals(open) ? null : open;
            }
            round.answers().complete(lookUp.apply(round.keys()));
        } catch (RuntimeException | Error e) {
            round.answers().completeExceptionally(e);
        } finally {
            turns.release(inTurn ? 1 : 0);
        }
    }

    private boolean awaitTurn() {
        try {
            return turns.tryAcquire(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
