package io.monodon.db;

import jakarta.inject.Singleton;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// The statements on lineage that must see several tables, or many steps, at one moment.
@Singleton
public record Derivations(Database database) {
    /// An export that failed has no step, but may have left files.
    private static final String OF = """
            SELECT DISTINCT ON (entry_id) entry_id, kind, kind <> 'INDIRECT' AND ?::uuid IS NOT DISTINCT FROM CASE kind
                WHEN 'REFRESH' THEN (SELECT source_id FROM materialized_view WHERE entry_id = made.entry_id)
                WHEN 'CREATE' THEN (SELECT source_id FROM lineage WHERE entry_id = made.entry_id AND source_id = ?
                    AND version = (SELECT version FROM lineage WHERE entry_id = made.entry_id ORDER BY number DESC LIMIT 1)
                    LIMIT 1)
                ELSE (SELECT source_id FROM lineage WHERE entry_id = made.entry_id ORDER BY number DESC LIMIT 1) END,
                (SELECT min(copied) FROM lineage WHERE entry_id = made.entry_id AND source_id = ?
                 HAVING count(copied) = count(*) AND min(copied) = max(copied))
            FROM (SELECT entry_id, kind FROM derivation WHERE source_id = ?
                UNION SELECT entry_id, 'EXPORT' FROM job WHERE kind = 'export' AND spec ->> 'source' = ?) made
            ORDER BY entry_id, kind = 'INDIRECT', kind = 'EXPORT'""";

    /// A step of lineage speaks of the versions up to the next step. The last one from each source always stays.
    private static final String STEPS = """
            DELETE FROM lineage WHERE number IN (
                SELECT number FROM (
                    SELECT number, version, created, lead(version) OVER (PARTITION BY source_id ORDER BY number) AS next
                    FROM lineage WHERE entry_id = ?) step
                WHERE created < now() - interval '7 days' AND next <= greatest(?, version)
                AND NOT EXISTS (SELECT FROM unnest(?::bigint[]) kept WHERE kept >= version AND kept < next))""";

    private static final String CREATED = """
            INSERT INTO lineage (entry_id, version, kind, source_id, source_branch, source_version, copied)
            VALUES (?, ?, 'CREATE', ?, ?, ?, ?::text[])""";

    public enum Way {
        REFRESH,
        EXPORT,
        /// By CREATE TABLE AS.
        CREATE,
        /// Through a table that has been purged.
        INDIRECT
    }

    /// @param current whether its present rows are from this source, and not only earlier ones
    /// @param copied the columns that each CREATE TABLE AS of it has taken from the source unchanged; null if
    ///     the source's values may be elsewhere too
    public record Derivative(
            UUID id, Way way, boolean current, @Nullable List<String> copied) {}

    /// The tables that were made from a source.
    public List<Derivative> of(UUID source) {
        return database.query(
                Sql.of(OF, source, source, source, source, source.toString()),
                row -> new Derivative(
                        row.getObject(1, UUID.class),
                        Way.valueOf(row.getString(2)),
                        row.getBoolean(3),
                        row.getArray(4) == null ? null : Database.texts(row, 4)));
    }

    /// The statement that adds a step to a table that CREATE TABLE AS is making.
    public static Sql created(
            UUID table,
            long version,
            UUID source,
            @Nullable String branch,
            long sourceVersion,
            @Nullable List<String> copied) {
        return Sql.of(
                CREATED,
                table,
                version,
                source,
                branch,
                sourceVersion,
                copied == null ? null : copied.toArray(String[]::new));
    }

    /// Forgets the old steps that speak only of a table's versions before `first`, and of none that is `kept`.
    public void expire(UUID table, long first, Long[] kept) {
        var _ = database.write(Sql.of(STEPS, table, first, kept));
    }
}
