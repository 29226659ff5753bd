package io.monodon.sql.pool;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.function.Supplier;

/// The syntax trees of recent queries, since a program sends the same one with other parameters. Each caller has its
/// own, so that timing tells nothing of what others ask.
final class SyntaxTrees {
    private static final long MOST_BYTES = 4 << 20;
    private static final Duration KEPT = Duration.ofMinutes(1);

    private record Key(String caller, String query) {}

    private final Cache<Key, byte[]> trees = Caffeine.newBuilder()
            .maximumWeight(MOST_BYTES)
            .<Key, byte[]>weigher((key, tree) -> key.query.length() + tree.length)
            .expireAfterWrite(KEPT)
            .executor(Runnable::run)
            .build();

    /// Parses outside the cache's locks.
    byte[] of(String caller, String query, Supplier<byte[]> parse) {
        var key = new Key(caller, query);
        byte[] tree = trees.getIfPresent(key);
        if (tree == null) {
            tree = parse.get();
            trees.put(key, tree);
        }
        return tree;
    }
}
