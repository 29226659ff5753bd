package io.monodon.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// Ranges of remote files. They lie on the heap, so one that has been evicted stays valid for whoever still holds it.
public final class RangeCache {
    private final Cache<Key, MemorySegment> ranges;

    private record Key(String file, ByteRange range) {}

    public RangeCache(long bytes) {
        ranges = Caffeine.newBuilder()
                .maximumWeight(Math.min(bytes, Runtime.getRuntime().maxMemory() / 4))
                .<Key, MemorySegment>weigher(
                        (key, _) -> (int) Math.min(key.range().length(), Integer.MAX_VALUE))
                .executor(Runnable::run)
                .build();
    }

    public @Nullable MemorySegment find(String file, ByteRange range) {
        return ranges.getIfPresent(new Key(file, range));
    }

    public void put(String file, ByteRange range, MemorySegment bytes) {
        ranges.put(new Key(file, range), bytes);
    }
}
