package io.monodon.derived;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.db.Database;
import io.monodon.db.Outcome;
import io.monodon.db.Sql;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Which tables each table was made from, and from which versions. A caller sees only the names that it may describe.
@Singleton
public final class Lineages {
    private static final String RECORD = """
            INSERT INTO lineage (entry_id, version, kind, source_id, source_branch, source_version)
            SELECT * FROM (VALUES (?::uuid, ?::bigint, ?, ?::uuid, ?::text, ?::bigint)) step (id, version, kind, source, branch, taken)
            WHERE (version, taken) IS DISTINCT FROM
                (SELECT (version, source_version) FROM lineage WHERE entry_id = step.id ORDER BY number DESC LIMIT 1)""";

    private static final String STEPS = """
            SELECT number, kind, version, source_id, source_branch, source_version, created FROM lineage
            WHERE entry_id = ? AND number < ? ORDER BY number DESC LIMIT ?""";

    private static final String SOURCES = """
            SELECT source_id, 'REFRESH' FROM materialized_view WHERE entry_id = ?
            UNION SELECT source_id, kind FROM lineage WHERE entry_id = ?""";

    private static final String DERIVED = """
            SELECT entry_id, 'REFRESH' FROM materialized_view WHERE source_id = ?
            UNION SELECT entry_id, kind FROM lineage WHERE source_id = ?""";

    public enum Operation {
        REFRESH,
        EXPORT
    }

    /// From `version` until the next step, the table held what this version of its source gave. Versions are text,
    /// because a snapshot id does not fit a JavaScript number.
    public record Step(
            long number,
            Operation operation,
            String version,
            @Nullable Name source,
            @Nullable String sourceBranch,
            String sourceVersion,
            Instant created) {}

    public record Link(Name id, Kind kind, Operation operation) {}

    /// A table's neighbours.
    public record Links(List<Link> sources, List<Link> derived) {}

    private final Database database;
    private final Gatekeeper gatekeeper;

    Lineages(Database database, Gatekeeper gatekeeper) {
        this.database = database;
        this.gatekeeper = gatekeeper;
    }

    /// Adds a step, unless it is the last one again.
    void record(
            UUID table, long version, Operation operation, UUID source, @Nullable String branch, long sourceVersion) {
        if (database.write(Sql.of(RECORD, table, version, operation.name(), source, branch, sourceVersion))
                == Outcome.UNKNOWN) {
            throw ErrorCode.UNAVAILABLE.error("The database did not say whether the lineage was recorded");
        }
    }

    boolean hasSteps(UUID table) {
        return database.first(Sql.of(STEPS, table, Long.MAX_VALUE, 1), _ -> true)
                .isPresent();
    }

    Optional<Long> lastSourceVersion(UUID table) {
        return database.first(Sql.of(STEPS, table, Long.MAX_VALUE, 1), row -> row.getLong(6));
    }

    public Links links(Caller caller, Name table) {
        UUID id = admit(caller, table);
        return new Links(links(caller, Sql.of(SOURCES, id, id)), links(caller, Sql.of(DERIVED, id, id)));
    }

    private List<Link> links(Caller caller, Sql query) {
        record Found(@Nullable UUID id, Operation operation) {}
        return database
                .query(query, row -> new Found(row.getObject(1, UUID.class), Operation.valueOf(row.getString(2))))
                .stream()
                .flatMap(found -> describable(caller, found.id)
                        .map(permit -> new Link(permit.name(), permit.entry().kind(), found.operation))
                        .stream())
                .sorted(Comparator.comparing(link -> link.id.id()))
                .toList();
    }

    /// The newest steps whose numbers are below `before`.
    public List<Step> steps(Caller caller, Name table, long before, int limit) {
        return steps(caller, admit(caller, table), before, limit);
    }

    List<Step> steps(Caller caller, UUID table, long before, int limit) {
        record Found(
                long number,
                String kind,
                String version,
                @Nullable UUID source,
                @Nullable String branch,
                String taken,
                Instant created) {}
        var names = new HashMap<@Nullable UUID, Optional<Name>>();
        return database
                .query(
                        Sql.of(STEPS, table, before, limit),
                        row -> new Found(
                                row.getLong(1),
                                row.getString(2),
                                row.getString(3),
                                row.getObject(4, UUID.class),
                                row.getString(5),
                                row.getString(6),
                                Database.instant(row, 7)))
                .stream()
                .map(found -> {
                    Name source = names.computeIfAbsent(found.source, id -> visible(caller, id))
                            .orElse(null);
                    return new Step(
                            found.number,
                            Operation.valueOf(found.kind),
                            found.version,
                            source,
                            source == null ? null : found.branch,
                            found.taken,
                            found.created);
                })
                .toList();
    }

    Optional<Name> visible(Caller caller, @Nullable UUID id) {
        return describable(caller, id).map(Permit::name);
    }

    private Optional<Permit> describable(Caller caller, @Nullable UUID id) {
        return id == null ? Optional.empty() : gatekeeper.admitIfAllowed(caller, Action.DESCRIBE, id);
    }

    private UUID admit(Caller caller, Name table) {
        return gatekeeper.admit(caller, Action.DESCRIBE, table).entry().id();
    }
}
