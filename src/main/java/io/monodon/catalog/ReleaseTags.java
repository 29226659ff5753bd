package io.monodon.catalog;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/// The tags by which clients read releases. Such a tag cannot be moved or deleted while its release stands.
@Singleton
public final class ReleaseTags {
    private static final String OF_TABLE =
            "SELECT release, version FROM release_table JOIN release ON name = release WHERE entry_id = ? AND complete";

    private final Database database;

    ReleaseTags(Database database) {
        this.database = database;
    }

    /// The Lance version or Iceberg snapshot id that each release pins.
    public Map<String, Long> of(Permit table) {
        return database
                .query(Sql.of(OF_TABLE, table.entry().id()), row -> Map.entry(row.getString(1), row.getLong(2)))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /// Fails if a release, even one that is still being made, pins a table that is about to end.
    static void checkUnpinned(Database database, Permit table, String remedy) {
        List<String> releases = database.query(
                Sql.of(
                        "SELECT release FROM release_table WHERE entry_id = ? ORDER BY release LIMIT 10",
                        table.entry().id()),
                row -> "'" + row.getString(1) + "'");
        if (!releases.isEmpty()) {
            throw ErrorCode.INVALID_STATE.error("The dropped table %s belongs to the release %s; %s"
                    .formatted(table.name(), String.join(", ", releases), remedy));
        }
    }

    /// Fails if one of these tags is a release's.
    public void checkFree(Permit table, Collection<String> tags) {
        for (String release : tags.isEmpty() ? Set.<String>of() : of(table).keySet()) {
            if (tags.contains(release)) {
                throw ErrorCode.INVALID_STATE.error(
                        "The tag '%s' of %s belongs to a release; delete the release instead"
                                .formatted(release, table.name()));
            }
        }
    }
}
