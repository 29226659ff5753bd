package io.monodon.storage;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Ranges of remote files, in native memory. A range that has been evicted stays valid for whoever still holds it,
/// because the collector is what frees it.
public final class RangeCache {
    private static final int ALIGNMENT = 64;
    private static final long LEAST_GARBAGE = 128 << 20;

    private final Cache<Key, MemorySegment> ranges;
    private final long garbageLimit;
    private final AtomicLong garbage = new AtomicLong();

    private record Key(String file, ByteRange range) {}

    public RangeCache(long bytes) {
        // The JVM allows as much of this memory as it does heap, and network buffers need some.
        long capacity = Math.min(bytes, Runtime.getRuntime().maxMemory() / 2);
        garbageLimit = Math.max(LEAST_GARBAGE, capacity / 4);
        ranges = Caffeine.newBuilder()
                .maximumWeight(capacity)
                .<Key, MemorySegment>weigher(
                        (key, _) -> (int) Math.min(key.range().length(), Integer.MAX_VALUE))
                .executor(Runnable::run)
                .removalListener((key, _, _) ->
                        garbage.addAndGet(requireNonNull(key).range().length()))
                .build();
    }

    @Nullable
    MemorySegment find(String file, ByteRange range) {
        return ranges.getIfPresent(new Key(file, range));
    }

    void put(String file, ByteRange range, MemorySegment bytes) {
        ranges.put(new Key(file, range), bytes);
    }

    MemorySegment allocate(long bytes) {
        // Native garbage puts no pressure on the heap, so a long scan would otherwise pile it up unnoticed.
        long evicted = garbage.get();
        if (evicted > garbageLimit && garbage.compareAndSet(evicted, 0)) {
            System.gc();
        }
        return Arena.ofAuto().allocate(bytes, ALIGNMENT);
    }
}
