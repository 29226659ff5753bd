package io.monodon.db;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.monodon.base.Started;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/// Lets lookups of one group that arrive while others are under way go to the database together. A lookup never joins a
/// statement that has begun, so its answer is as fresh as one of its own would be.
final class SharedLookups<G, K, V> {
    private static final int MOST_KEYS = 32;
    /// A slow statement, or a dead connection, holds up those behind it no longer than this.
    private static final long PATIENCE_MILLIS = 20;

    private final BiFunction<G, Set<K>, Map<K, V>> lookUp;
    private final LoadingCache<G, Line> lines;

    private record Round<K, V>(Set<K> keys, CompletableFuture<Map<K, V>> answers) {}

    /// @param atOnce how many statements of a group may be under way
    SharedLookups(int atOnce, BiFunction<G, Set<K>, Map<K, V>> lookUp) {
        this.lookUp = lookUp;
        lines = Caffeine.newBuilder().weakValues().executor(Runnable::run).build(group -> new Line(group, atOnce));
    }

    V get(G group, K key) {
        return requireNonNull(new Started<>(lines.get(group).ask(key)).join().get(key));
    }

    private final class Line {
        private final G group;
        private final Semaphore turns;
        private @Nullable Round<K, V> open;

        Line(G group, int atOnce) {
            this.group = group;
            turns = new Semaphore(atOnce);
        }

        CompletableFuture<Map<K, V>> ask(K key) {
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
            return round.answers();
        }

        private void run(Round<K, V> round) {
            boolean inTurn = awaitTurn();

            try {
                synchronized (this) {
                    open = round.equals(open) ? null : open;
                }
                round.answers().complete(lookUp.apply(group, round.keys()));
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
}
