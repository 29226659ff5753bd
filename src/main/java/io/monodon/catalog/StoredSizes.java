package io.monodon.catalog;

import io.monodon.base.MonodonException;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.model.Name;
import io.monodon.storage.Footprint;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.roots.StorageRoots;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/// Keeps the last count of each table's files, and knows which counts are stale. Until a table is counted again, the
/// bytes that were written to it since are added.
@Singleton
public record StoredSizes(Database database, StorageRoots roots, BytesWritten written) {
    private static final Logger LOG = Logger.getLogger(StoredSizes.class);

    /// The tables and views at or below an entry, with those that were dropped or staged there. Direct writers can add
    /// files unseen, so no count lasts longer than an hour.
    private static final String HELD = """
            WITH held AS (
                SELECT id, NULL AS state FROM subtree(?) id
                UNION ALL SELECT entry_id, state FROM parked WHERE ancestors @> ARRAY[?::uuid]),
            sized AS (
                SELECT id, state, table_usage.*, head_now, written_now,
                    coalesce(stored_bytes, 0) + greatest(0, written_now - coalesce(written, 0)) AS estimate,
                    entry.location IS NOT NULL AND coalesce(
                        outdated OR head <> head_now OR written <> written_now OR counted < now() - interval '1 hour'
                            OR (? AND NOT detailed),
                        true) AS stale
                FROM held JOIN entry USING (id) LEFT JOIN table_usage ON table_usage.entry_id = id,
                LATERAL (
                    SELECT concat(version, metadata_location) AS head_now,
                        coalesce((SELECT by_users + by_upkeep FROM bytes_written WHERE entry_id = id), 0) AS written_now) present
                WHERE kind <> 'NAMESPACE')
            """;

    /// Counting a large table takes at most a twentieth of the time, unless all are asked for.
    private static final String DUE = HELD + """
            SELECT id, state IS NOT NULL, head_now, written_now, ARRAY(SELECT folder FROM location WHERE entry_id = id)
            FROM sized
            WHERE ? OR (stale AND coalesce(counted + (took_ms * 20 - 2000) * interval '1 millisecond' < now(), true))
            ORDER BY counted NULLS FIRST""";

    private static final String SUM = HELD
            + """
            SELECT count(*) FILTER (WHERE state IS NULL), sum(stored_files), sum(estimate),
                sum(estimate) FILTER (WHERE state <> 'STAGED'),
                count(*) FILTER (WHERE stale), count(*) FILTER (WHERE stale AND counted IS NULL), min(counted),
                %s
            FROM sized""".formatted(Stream.of(
                            "live_rows",
                            "live_files",
                            "live_bytes",
                            "tag_bytes",
                            "branch_bytes",
                            "clone_bytes",
                            "history_bytes")
                    .map("sum(%s) FILTER (WHERE state IS NULL)"::formatted)
                    .collect(Collectors.joining(", ")));

    private static final String LARGEST = HELD + """
            SELECT name_id(name_of(id)), state IS NOT NULL, estimate, CASE WHEN state IS NULL THEN live_bytes END
            FROM sized ORDER BY estimate DESC, id LIMIT ?""";

    private static final String SAVE = """
            INSERT INTO table_usage AS known (
                entry_id, head, written, took_ms, detailed, stored_bytes, stored_files,
                live_rows, live_files, live_bytes, tag_bytes, branch_bytes, clone_bytes, history_bytes)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (entry_id) DO UPDATE SET
                head = excluded.head, written = excluded.written, took_ms = excluded.took_ms, detailed = excluded.detailed,
                stored_bytes = excluded.stored_bytes, stored_files = excluded.stored_files, outdated = false, counted = now()
            """;

    private static final String UNSYNCED = " RETURNING set_config('synchronous_commit', 'off', true)";

    private static final String DETAILS = """
            , live_rows = excluded.live_rows, live_files = excluded.live_files, live_bytes = excluded.live_bytes,
            tag_bytes = excluded.tag_bytes, branch_bytes = excluded.branch_bytes, clone_bytes = excluded.clone_bytes,
            history_bytes = excluded.history_bytes""";

    /// A table that is to be counted, as it was before the count.
    public record Due(UUID id, boolean parked, String head, long written, List<String> folders) {}

    /// @param all that of every table. Only its `stored` includes those that are dropped or staged
    /// @param oldest the time of the oldest count
    public record Sum(
            long tables,
            Footprint all,
            long droppedBytes,
            long staleTables,
            long uncountedTables,
            @Nullable Instant oldest) {}

    public record Large(Name id, boolean dropped, long storedBytes, long liveBytes) {}

    /// The longest uncounted first.
    ///
    /// @param detailed whether a count of only the stored bytes is stale
    /// @param all whether to give those whose counts hold too
    public List<Due> due(UUID scope, boolean detailed, boolean all) {
        written.flush();
        return database.query(
                Sql.of(DUE, scope, scope, detailed, all),
                row -> new Due(
                        row.getObject(1, UUID.class),
                        row.getBoolean(2),
                        row.getString(3),
                        row.getLong(4),
                        Database.texts(row, 5)));
    }

    public Sum sum(UUID scope, boolean detailed) {
        written.flush();
        return database.query(
                        Sql.of(SUM, scope, scope, detailed),
                        row -> new Sum(
                                row.getLong(1),
                                new Footprint(
                                        new Footprint.Size(row.getLong(2), row.getLong(3)),
                                        row.getLong(8),
                                        new Footprint.Size(row.getLong(9), row.getLong(10)),
                                        row.getLong(11),
                                        row.getLong(12),
                                        row.getLong(13),
                                        row.getLong(14)),
                                row.getLong(4),
                                row.getLong(5),
                                row.getLong(6),
                                row.getObject(7) == null ? null : Database.instant(row, 7)))
                .getFirst();
    }

    public List<Large> largest(UUID scope, int limit) {
        return database.query(
                Sql.of(LARGEST, scope, scope, false, limit),
                row -> new Large(Name.fromString(row.getString(1)), row.getBoolean(2), row.getLong(3), row.getLong(4)));
    }

    /// Counts a table in detail.
    public void count(Due table, Supplier<Footprint> measure) {
        save(table, true, measure);
    }

    /// Counts only the stored bytes, which takes no knowledge of the format. Returns false if storage has failed.
    boolean countStored(Due table) {
        try {
            save(table, false, () -> listed(table));
            return true;
        } catch (MonodonException e) {
            LOG.warnf("The files of table %s cannot be counted: %s", table.id, e.getMessage());
            return false;
        }
    }

    public Footprint listed(Due table) {
        return Footprint.of(list(table.folders.stream().map(roots::open).toList()));
    }

    public static Footprint.Size list(List<ObjectStore> folders) {
        return Footprint.Size.of(
                folders.stream().flatMap(folder -> folder.list("").stream()).toList());
    }

    private void save(Due table, boolean detailed, Supplier<Footprint> measure) {
        long start = System.nanoTime();
        Footprint found = measure.get();
        // The table may have been purged meanwhile, and then needs no count.
        var _ = database.write(Sql.of(
                SAVE + (detailed ? DETAILS : "") + UNSYNCED,
                table.id,
                table.head,
                table.written,
                Duration.ofNanos(System.nanoTime() - start).toMillis(),
                detailed,
                found.stored().bytes(),
                found.stored().files(),
                found.rows(),
                found.live().files(),
                found.live().bytes(),
                found.tagBytes(),
                found.branchBytes(),
                found.cloneBytes(),
                found.historyBytes()));
    }

    /// Says that files of a table have come or gone without a commit.
    public void outdate(UUID table) {
        var _ = database.write(
                Sql.of("UPDATE table_usage SET outdated = true WHERE entry_id = ? AND NOT outdated", table));
    }
}
