package io.monodon.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.monodon.access.Permit;
import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.db.Tree;
import io.monodon.model.Name;
import io.monodon.storage.ObjectStore;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Refuses what would take a namespace past its quota of stored bytes. Whoever adds rows, columns, an index or a table
/// asks here first, and whoever deletes or compacts does not.
///
/// An estimate lets most commits through. It errs upward, so none is refused before the files have been counted anew.
@Singleton
public final class ByteQuotas {
    /// For this long, an estimate is only raised by this replica's own writes.
    private static final Duration TRUSTED = Duration.ofSeconds(1);

    private static final Duration LONGEST_COUNT = Duration.ofSeconds(5);
    private static final long UPLOAD_STEP = 32 << 20;
    private static final ScopedValue<Boolean> WAIVED = ScopedValue.newInstance();

    private static final String ALL = "SELECT entry_id, max_bytes FROM quota WHERE max_bytes IS NOT NULL";

    /// Those above one entry, but not above another.
    private static final String ABOVE = ALL + """
             AND entry_id = ANY (lineage(?))
            AND entry_id <> ALL (coalesce((SELECT ancestors FROM parked WHERE entry_id = ?::uuid), lineage(?::uuid), '{}'))""";

    private final Database database;
    private final Tree tree;
    private final StoredSizes sizes;
    private final BytesWritten written;
    private final Cache<UUID, Long> baselines =
            Caffeine.newBuilder().expireAfterWrite(TRUSTED).build();

    /// While there is no quota, a check runs no SQL.
    private volatile boolean any = true;

    public ByteQuotas(Database database, Tree tree, StoredSizes sizes, BytesWritten written) {
        this.database = database;
        this.tree = tree;
        this.sizes = sizes;
        this.written = written;
    }

    private record Bound(UUID namespace, long bytes) {
        static Bound read(ResultSet row) throws SQLException {
            return new Bound(row.getObject(1, UUID.class), row.getLong(2));
        }
    }

    /// Learns of the quotas that other replicas have set.
    public synchronized void refresh() {
        any = database.first(Sql.of(ALL + " LIMIT 1"), Bound::read).isPresent();
    }

    /// Counts the tables under a quota that have changed, which finds the files that no commit has told of.
    public void recountAll() {
        if (any) {
            database.query(Sql.of(ALL), Bound::read).forEach(bound -> recount(bound, null));
        }
    }

    /// Runs work that must not fail for want of room, as an erasure that refreshes a view.
    public static <T> T waived(Supplier<T> work) {
        return ScopedValue.where(WAIVED, true).call(work::get);
    }

    /// Before a commit that adds to a table.
    ///
    /// @param clientBytes what a client has written for it, past the server
    public void checkGrowth(Permit table, long clientBytes) {
        checkGrowth(table, clientBytes, clientBytes);
    }

    /// @param suspected how many bytes beyond the estimate there may be
    /// @param certain how many of those count if the table cannot be listed now
    private void checkGrowth(Permit table, long suspected, long certain) {
        UUID id = table.entry().id();
        for (Bound bound : above(id, null)) {
            if (estimate(bound) > bound.bytes - suspected) {
                sizes.outdate(id);
                long unlisted = recount(bound, id) ? 0 : certain;
                if (stored(bound) > bound.bytes - unlisted) {
                    // The files of the refused commit were counted, and are about to be deleted.
                    sizes.outdate(id);
                    throw refusal(bound);
                }
            }
        }
    }

    /// Before a table is made of what some folders hold.
    public void checkNew(Permit name, List<ObjectStore> folders) {
        checkArrival(name, null, () -> StoredSizes.list(folders).bytes());
    }

    /// Before a table is renamed or restored.
    public void checkMove(Permit from, Permit to) {
        UUID id = from.entry().id();
        checkArrival(
                to,
                id,
                () -> sizes.due(id, false, true).stream()
                        .mapToLong(table -> sizes.listed(table).stored().bytes())
                        .sum());
    }

    private void checkArrival(Permit name, @Nullable UUID moved, LongSupplier size) {
        List<Bound> bounds = above(name.parent().id(), moved);
        long bytes = bounds.isEmpty() ? 0 : size.getAsLong();
        for (Bound bound : bounds) {
            baselines.invalidate(bound.namespace);
            if (estimate(bound) > bound.bytes - bytes) {
                recount(bound, null);
                if (stored(bound) > bound.bytes - bytes) {
                    throw refusal(bound);
                }
            }
            baselines.invalidate(bound.namespace);
        }
    }

    /// The rows of an upload to a table, which end early once it is past a quota.
    public BatchStream watch(Permit table, BatchStream upload) {
        return watch(upload, pulled -> checkGrowth(table, pulled, 0));
    }

    /// The same for the first rows of a new table.
    public BatchStream watchNew(Permit name, List<ObjectStore> folders, BatchStream upload) {
        return watch(upload, _ -> checkNew(name, folders));
    }

    private static BatchStream watch(BatchStream upload, LongConsumer check) {
        var pulled = new AtomicLong();
        var checked = new AtomicLong();
        Supplier<@Nullable Batch> next = () -> {
            if (pulled.get() - checked.get() >= UPLOAD_STEP) {
                checked.set(pulled.get());
                check.accept(pulled.get());
            }
            Batch batch = upload.next();
            pulled.addAndGet(batch == null ? 0 : batch.byteSize());
            return batch;
        };
        return Batches.stream(upload.schema(), next, upload::close);
    }

    private List<Bound> above(UUID entry, @Nullable UUID except) {
        return any && !WAIVED.isBound() ? database.query(Sql.of(ABOVE, entry, except, except), Bound::read) : List.of();
    }

    /// All that this replica has written since the last sum counts, wherever it went.
    private long estimate(Bound bound) {
        Long baseline = baselines.getIfPresent(bound.namespace);
        if (baseline != null) {
            return baseline + written.total();
        }
        long before = written.total();
        StoredSizes.Sum sum = sizes.sum(bound.namespace, false);
        if (sum.uncountedTables() > 0) {
            // A registered table has files that nobody was seen to write.
            recount(bound, null);
            return stored(bound);
        }
        return remember(bound, sum, before);
    }

    private long stored(Bound bound) {
        long before = written.total();
        return remember(bound, sizes.sum(bound.namespace, false), before);
    }

    private long remember(Bound bound, StoredSizes.Sum sum, long writtenBefore) {
        baselines.put(bound.namespace, sum.all().stored().bytes() - writtenBefore);
        return sum.all().stored().bytes();
    }

    /// Returns whether the table to count `first` was counted.
    private boolean recount(Bound bound, @Nullable UUID first) {
        long start = System.nanoTime();
        boolean counted = false;
        for (StoredSizes.Due table : sizes.due(bound.namespace, false, false)) {
            if (table.id().equals(first)) {
                counted = sizes.countStored(table);
            } else if (System.nanoTime() - start < LONGEST_COUNT.toNanos()) {
                var _ = sizes.countStored(table);
            }
        }
        return counted;
    }

    /// It does not say how much is in use, which a writer has no right to know.
    private MonodonException refusal(Bound bound) {
        return ErrorCode.LIMIT_EXCEEDED.error(
                "The quota of %s allows %d stored bytes (max_bytes), and this would pass it. Old versions and dropped tables count until their files are deleted; free some, or have an administrator raise it"
                        .formatted(tree.nameOf(bound.namespace).map(Name::id).orElse("the namespace"), bound.bytes));
    }
}
