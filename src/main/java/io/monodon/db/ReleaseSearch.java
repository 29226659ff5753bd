package io.monodon.db;

import io.monodon.model.Caller;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Finds the releases that a caller made, or can describe a table of.
@Singleton
public record ReleaseSearch(Database database) {
    private static final String FIND = Rights.ME + """
            SELECT name FROM release
            WHERE name > ? AND name = coalesce(?, name)
              AND (?::uuid IS NULL OR EXISTS (SELECT FROM release_table WHERE release = name AND entry_id = ?))
              AND (? OR caller = ? OR EXISTS (
                SELECT FROM release_table pinned
                WHERE release = name AND %s && '{DESCRIBE,READ,WRITE,MANAGE,GRANT,OWN}'))
            ORDER BY name LIMIT ?""".formatted(Rights.on("lineage(pinned.entry_id)"));

    /// `name` and `table` narrow them unless null.
    public List<ReleaseRecord> find(
            Caller caller, @Nullable String name, @Nullable UUID table, String after, int limit) {
        List<String> names = database.query(
                Rights.of(caller, FIND, after, name, table, table, caller.isUnrestricted(), caller.name(), limit),
                row -> row.getString(1));
        return Records.call(() ->
                ReleaseRecord.list("from ReleaseRecord left join fetch pins where name in ?1 order by name", names));
    }
}
