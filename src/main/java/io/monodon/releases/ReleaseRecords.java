package io.monodon.releases;

import io.monodon.access.AuditLog;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.Database;
import io.monodon.db.Outcome;
import io.monodon.db.Rights;
import io.monodon.db.Sql;
import io.monodon.model.Caller;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The database's record of releases.
@Singleton
final class ReleaseRecords {
    /// One statement sees one moment. A pending version has been decided, and so belongs to that moment.
    private static final String HEADS = """
            SELECT id, metadata_location,
              greatest(version, (SELECT max(version) FROM pending_version WHERE entry_id = id AND branch = ''))
            FROM entry WHERE id = ANY (?::uuid[])""";
    private static final String CREATE = """
            WITH made AS (INSERT INTO release (name, note, caller) VALUES (?, ?, ?) RETURNING name)
            INSERT INTO release_table SELECT name, pinned.* FROM made, unnest(?::uuid[], ?::bigint[]) pinned""";
    private static final String LIST = Rights.ME + """
            SELECT name, note, caller, created, complete FROM release
            WHERE name > ? AND name = coalesce(?, name)
              AND (?::uuid IS NULL OR EXISTS (SELECT FROM release_table WHERE release = name AND entry_id = ?))
              AND (? OR caller = ? OR EXISTS (
                SELECT FROM release_table pinned
                WHERE release = name AND %s && '{DESCRIBE,READ,WRITE,MANAGE,GRANT,OWN}'))
            ORDER BY name LIMIT ?""".formatted(Rights.on("lineage(pinned.entry_id)"));
    private static final String PINS = "SELECT entry_id, version FROM release_table WHERE release = ?";

    private final Database database;

    ReleaseRecords(Database database) {
        this.database = database;
    }

    record Head(@Nullable String metadataLocation, long version) {}

    record Row(String name, String note, String caller, Instant created, boolean complete) {}

    Map<UUID, Head> heads(Collection<UUID> tables) {
        return toMap(database.query(
                Sql.of(HEADS, (Object) tables.toArray(UUID[]::new)),
                row -> Map.entry(row.getObject(1, UUID.class), new Head(row.getString(2), row.getLong(3)))));
    }

    void create(Caller caller, String name, String note, Map<UUID, Long> pins) {
        AuditLog.apply(
                database,
                caller,
                "create_release",
                null,
                name,
                () -> pins(name).isEmpty()
                        ? ErrorCode.TABLE_NOT_FOUND.error("One of the tables has been dropped")
                        : exists(name),
                Sql.of(
                        CREATE,
                        name,
                        note,
                        caller.name(),
                        pins.keySet().toArray(UUID[]::new),
                        pins.values().toArray(Long[]::new)));
    }

    void complete(String name) {
        if (database.write(Sql.of("UPDATE release SET complete = true WHERE name = ?", name)) != Outcome.APPLIED) {
            throw ErrorCode.CONFLICT.error(
                    "The release '" + name + "' was deleted meanwhile, or the database did not answer");
        }
    }

    void delete(Caller caller, String name) {
        AuditLog.apply(
                database,
                caller,
                "delete_release",
                null,
                name,
                () -> missing(name),
                Sql.of("DELETE FROM release WHERE name = ?", name));
    }

    /// The releases that the caller made or can describe a table of. `name` and `table` narrow them unless null.
    List<Row> list(Caller caller, @Nullable String name, @Nullable UUID table, String after, int limit) {
        return database.query(
                Rights.of(caller, LIST, after, name, table, table, caller.isUnrestricted(), caller.name(), limit),
                row -> new Row(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        Database.instant(row, 4),
                        row.getBoolean(5)));
    }

    Map<UUID, Long> pins(String name) {
        return toMap(
                database.query(Sql.of(PINS, name), row -> Map.entry(row.getObject(1, UUID.class), row.getLong(2))));
    }

    static MonodonException missing(String name) {
        return ErrorCode.NOT_FOUND.error("There is no release '" + name + "'");
    }

    private static <V> Map<UUID, V> toMap(List<Map.Entry<UUID, V>> entries) {
        return entries.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    static MonodonException exists(String name) {
        return ErrorCode.TAG_EXISTS.error("The release '" + name + "' exists already");
    }
}
