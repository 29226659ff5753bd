package io.monodon.derived;

import io.monodon.base.ErrorCode;
import io.monodon.db.Database;
import io.monodon.db.Outcome;
import io.monodon.db.Sql;
import io.monodon.model.Caller;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// The definitions of materialized views, in the database.
@Singleton
final class ViewDefinitions {
    /// @param source null once it has been purged
    /// @param revision see [ViewWork]
    /// @param owner whose grants read the source
    record Definition(UUID id, @Nullable UUID source, String query, long revision, Caller owner, boolean autoRefresh) {}

    private static final String SAVE = """
            INSERT INTO materialized_view (entry_id, source_id, query, revision, owner, auto_refresh)
            VALUES (?, ?, ?, ?, ?, ?)
            ON CONFLICT (entry_id) DO UPDATE SET owner = excluded.owner, auto_refresh = excluded.auto_refresh""";

    private static final String REDEFINE =
            "UPDATE materialized_view SET source_id = ?, query = ?, revision = ?, owner = ? WHERE entry_id = ?";

    private final Database database;

    ViewDefinitions(Database database) {
        this.database = database;
    }

    Optional<Definition> find(UUID id) {
        return select("entry_id = ?", id).stream().findFirst();
    }

    List<Definition> in(UUID namespace) {
        return select("entry_id IN (SELECT id FROM entry WHERE parent_id = ?)", namespace);
    }

    private List<Definition> select(String condition, UUID id) {
        return database.query(
                Sql.of(
                        "SELECT entry_id, source_id, query, owner, auto_refresh, revision FROM materialized_view WHERE "
                                + condition,
                        id),
                row -> new Definition(
                        row.getObject(1, UUID.class),
                        row.getObject(2, UUID.class),
                        row.getString(3),
                        row.getLong(6),
                        new Caller(row.getString(4)),
                        row.getBoolean(5)));
    }

    /// Adds a definition, or changes its owner and whether it refreshes by itself.
    void save(Definition view) {
        write(Sql.of(SAVE, view.id, view.source, view.query, view.revision, view.owner.name(), view.autoRefresh));
    }

    void redefine(UUID id, UUID source, String query, long revision, Caller owner) {
        write(Sql.of(REDEFINE, source, query, revision, owner.name(), id));
    }

    private void write(Sql statement) {
        if (database.write(statement) != Outcome.APPLIED) {
            throw ErrorCode.UNAVAILABLE.error("The database did not confirm the view's definition");
        }
    }

    Set<Long> settled(UUID id) {
        return database.first(
                        Sql.of("SELECT settled FROM materialized_view WHERE entry_id = ?", id),
                        row -> JobSupport.fingerprints(row, 1))
                .orElse(Set.of());
    }

    void settle(UUID id, Set<Long> fingerprints) {
        var _ = database.write(Sql.of(
                "UPDATE materialized_view SET settled = ? WHERE entry_id = ?", JobSupport.array(fingerprints), id));
    }
}
