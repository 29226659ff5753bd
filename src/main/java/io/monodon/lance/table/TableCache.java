package io.monodon.lance.table;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import io.monodon.lance.file.FileReader;
import io.monodon.storage.ObjectStore;
import java.time.Duration;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/// What requests share: manifests, deletion sets and open data files, keyed by what cannot change and bounded in bytes.
public final class TableCache implements AutoCloseable {
    /// A process may hold about 65,000 mappings, so each open file weighs at least this share of the cache.
    private static final int MOST_OPEN_FILES = 16_000;
    /// A file that was deleted behind our back holds its disk space until it is closed.
    private static final Duration LONGEST_IDLE = Duration.ofMinutes(10);
    /// Each commit leaves a manifest and index parts that nobody may read again.
    private static final Duration LONGEST_UNUSED = Duration.ofDays(1);
    /// Decoded messages take several times their stored size.
    private static final int DECODED_BYTES_PER_STORED = 8;

    private final Cache<String, Weighed<FileReader>> readers;
    private final Cache<Object, Weighed<?>> metadata;
    private final long leastReaderBytes;

    public TableCache(long bytes) {
        leastReaderBytes = bytes / 2 / MOST_OPEN_FILES;
        readers = Caffeine.newBuilder()
                .maximumWeight(bytes / 2)
                .expireAfterAccess(LONGEST_IDLE)
                .scheduler(Scheduler.systemScheduler())
                .executor(Runnable::run)
                .<String, Weighed<FileReader>>weigher((_, reader) -> reader.weight())
                .evictionListener(
                        (_, reader, _) -> requireNonNull(reader).value().close())
                .build();
        metadata = Caffeine.newBuilder()
                .maximumWeight(bytes / 2)
                .expireAfterAccess(LONGEST_UNUSED)
                .executor(Runnable::run)
                .<Object, Weighed<?>>weigher((_, entry) -> entry.weight())
                .build();
    }

    /// An open data file, which the caller closes.
    public FileReader reader(ObjectStore store, String path, long size) {
        String key = store.location() + "/" + path;
        Weighed<FileReader> cached = readers.getIfPresent(key);
        if (cached != null && cached.value().hasShrunk()) {
            if (readers.asMap().remove(key, cached)) {
                cached.value().close();
            }
        } else if (cached != null && cached.value().tryRetain()) {
            // A reader grows as it decodes the metadata of more columns.
            if (cached.value().retainedBytes() > 2 * cached.bytes()) {
                readers.asMap().replace(key, cached, weigh(cached.value()));
            }
            return cached.value();
        }
        // Opened outside the cache's locks, since it may wait for storage.
        FileReader reader = FileReader.open(store, path, size);
        if (reader.tryRetain() && readers.asMap().putIfAbsent(key, weigh(reader)) != null) {
            reader.close();
        }
        return reader;
    }

    private Weighed<FileReader> weigh(FileReader reader) {
        return new Weighed<>(reader, Math.max(leastReaderBytes, reader.retainedBytes()));
    }

    public <T> @Nullable T find(Object key, Class<T> type) {
        Weighed<?> entry = metadata.getIfPresent(key);
        return entry == null ? null : type.cast(entry.value());
    }

    <T> T keep(Object key, T value, long storedBytes) {
        metadata.put(key, new Weighed<>(value, DECODED_BYTES_PER_STORED * (storedBytes + 128)));
        return value;
    }

    /// A decoded part of an index, loaded outside the cache's locks if it is not there.
    public <T> T decoded(Object key, Class<T> type, Supplier<T> load, ToLongFunction<T> bytes) {
        T value = find(key, type);
        if (value == null) {
            value = load.get();
            metadata.put(key, new Weighed<>(value, bytes.applyAsLong(value) + 256));
        }
        return value;
    }

    void drop(Object key) {
        metadata.invalidate(key);
    }

    /// Lets go of the files below a location, so that deleting them frees their disk space.
    public void forget(String location) {
        closeReaders(key -> key.startsWith(location + "/"));
    }

    @Override
    public void close() {
        closeReaders(_ -> true);
    }

    private void closeReaders(Predicate<String> which) {
        for (String key : readers.asMap().keySet()) {
            Weighed<FileReader> removed = which.test(key) ? readers.asMap().remove(key) : null;
            if (removed != null) {
                removed.value().close();
            }
        }
    }

    private record Weighed<T>(T value, long bytes) {
        int weight() {
            return Math.clamp(bytes, 1, Integer.MAX_VALUE);
        }
    }
}
