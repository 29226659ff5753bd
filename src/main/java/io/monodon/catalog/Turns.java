package io.monodon.catalog;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.monodon.base.Cancellation;
import jakarta.enterprise.context.Dependent;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/// Makes this server's pieces of work on one key wait for each other, in the order of their arrival. Each bean that
/// injects it has its own.
@Dependent
public final class Turns {
    private final LoadingCache<Object, Lock> locks =
            Caffeine.newBuilder().weakValues().executor(Runnable::run).build(_ -> new ReentrantLock(true));

    /// All callers must give their keys in one order.
    public <T> T take(List<?> keys, Supplier<T> work) {
        List<Lock> turns = keys.stream().map(locks::get).toList();
        turns.forEach(Lock::lock);
        try {
            return work.get();
        } finally {
            turns.forEach(Lock::unlock);
        }
    }

    public <T> T take(Object key, Cancellation cancellation, Supplier<T> work) {
        Lock turn = locks.get(key);
        cancellation.lock(turn);
        try {
            return work.get();
        } finally {
            turn.unlock();
        }
    }
}
