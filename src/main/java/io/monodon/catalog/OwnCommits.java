package io.monodon.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/// The lone Lance versions that this process is publishing, or has just published. Requests that meet one as pending
/// need not finish it too: until its writer is answered they may miss it, and by then it is in storage.
final class OwnCommits {
    /// Longer than most requests wait between their admission and their commit. Forgetting only costs statements.
    private static final Duration KEPT = Duration.ofSeconds(10);

    private final Cache<UUID, Boolean> commits = recent();
    private final Cache<UUID, Long> heads = recent();

    private static <V> Cache<UUID, V> recent() {
        return Caffeine.newBuilder()
                .expireAfterWrite(KEPT)
                .executor(Runnable::run)
                .build();
    }

    void begin(UUID commitId) {
        commits.put(commitId, true);
    }

    /// Leaves the commit to whoever meets it.
    void abandon(UUID commitId) {
        commits.invalidate(commitId);
    }

    void reached(UUID entryId, long version) {
        heads.asMap().merge(entryId, version, Math::max);
    }

    void forgetHead(UUID entryId) {
        heads.invalidate(entryId);
    }

    boolean areAll(List<UUID> commitIds) {
        return commitIds.stream().allMatch(id -> commits.getIfPresent(id) != null);
    }

    /// A version of main that the catalog is known to have reached, be it still pending; or 0.
    long head(UUID entryId) {
        return Objects.requireNonNullElse(heads.getIfPresent(entryId), 0L);
    }
}
