package io.monodon.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;

/// Ranges of remote files. They lie on the heap, so one that has been evicted stays valid for whoever still holds it.
public final class RangeCache {
    private final Cache<Key, MemorySegment> ranges;

    /// The keys that lie within no other, so the last to start before a position also reaches furthest. A race may
    /// break that rule, which costs only a miss.
    private final NavigableSet<Key> outermost = new ConcurrentSkipListSet<>(Comparator.comparing(Key::file)
            .thenComparingLong(key -> key.range().position())
            .thenComparingLong(key -> key.range().length()));

    private record Key(String file, ByteRange range) {
        Key(String file, long position, long length) {
            this(file, new ByteRange(position, length));
        }
    }

    public RangeCache(long bytes) {
        ranges = Caffeine.newBuilder()
                .maximumWeight(Math.min(bytes, Runtime.getRuntime().maxMemory() / 4))
                .<Key, MemorySegment>weigher(
                        (key, _) -> (int) Math.min(key.range().length(), Integer.MAX_VALUE))
                .evictionListener((key, _, _) -> outermost.remove(key))
                .executor(Runnable::run)
                .build();
    }

    /// The bytes, if all of them are here, however the reads that brought them were cut.
    public @Nullable MemorySegment find(String file, ByteRange range) {
        MemorySegment same = ranges.getIfPresent(new Key(file, range));
        return same != null ? same : assemble(file, range);
    }

    private @Nullable MemorySegment assemble(String file, ByteRange range) {
        var parts = new ArrayList<MemorySegment>();
        for (long at = range.position(); at < range.end(); at += parts.getLast().byteSize()) {
            Key key = outermost.floor(new Key(file, at, Long.MAX_VALUE));
            if (key == null || !key.file().equals(file) || key.range().end() <= at) {
                return null;
            }
            MemorySegment bytes = ranges.getIfPresent(key);
            if (bytes == null) {
                return null;
            }
            ByteRange held = key.range();
            parts.add(bytes.asSlice(at - held.position(), Math.min(held.end(), range.end()) - at));
        }
        // Even one part is copied, since a slice would keep all of its range alive after an eviction.
        var whole = MemorySegment.ofArray(new byte[Math.toIntExact(range.length())]);
        long at = 0;
        for (MemorySegment part : parts) {
            MemorySegment.copy(part, 0, whole, at, part.byteSize());
            at += part.byteSize();
        }
        return whole;
    }

    public void put(String file, ByteRange range, MemorySegment bytes) {
        var key = new Key(file, range);
        Key before = outermost.floor(new Key(file, range.position(), Long.MAX_VALUE));
        if (before == null || !before.file().equals(file) || before.range().end() < range.end()) {
            outermost
                    .subSet(new Key(file, range.position(), 0), new Key(file, range.end(), 0))
                    .removeIf(other -> other.range().end() <= range.end());
            outermost.add(key);
        }
        ranges.put(key, bytes);
    }
}
