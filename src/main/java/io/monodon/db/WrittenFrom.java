package io.monodon.db;

import io.monodon.base.ErrorCode;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/// Which tables statements have written to while they read others.
@Singleton
public record WrittenFrom(Database database) {
    private static final String ADD = """
            INSERT INTO written_from SELECT source, ? FROM unnest(?::uuid[]) source ORDER BY source
            ON CONFLICT (source_id, entry_id) DO UPDATE SET statements = written_from.statements + 1""";
    private static final String REMOVE =
            "UPDATE written_from SET statements = statements - 1 WHERE entry_id = ? AND source_id = ?";

    /// Counts a statement that is about to write.
    public void add(UUID table, Set<UUID> sources) {
        switch (database.write(Sql.of(ADD, table, sources.toArray(UUID[]::new)))) {
            case APPLIED -> {}
            case UNKNOWN -> throw ErrorCode.UNAVAILABLE.error("The database did not confirm the statement's lineage");
            default -> throw ErrorCode.CONFLICT.error("A table of the statement was purged meanwhile");
        }
    }

    /// Takes that back. Should it fail, a link stays that was not needed.
    public void remove(UUID table, Set<UUID> sources) {
        sources.forEach(source -> {
            var _ = database.write(Sql.of(REMOVE, table, source));
        });
    }

    public List<UUID> sourcesOf(UUID table) {
        return linked("source_id", "entry_id", table);
    }

    public List<UUID> targetsOf(UUID source) {
        return linked("entry_id", "source_id", source);
    }

    private List<UUID> linked(String far, String near, UUID table) {
        return database.query(
                Sql.of("SELECT %s FROM written_from WHERE %s = ? AND statements > 0".formatted(far, near), table),
                row -> row.getObject(1, UUID.class));
    }
}
