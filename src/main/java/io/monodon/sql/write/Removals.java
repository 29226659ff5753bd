package io.monodon.sql.write;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.catalog.Drops;
import io.monodon.catalog.Purges;
import io.monodon.derived.MaterializedViews;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.sql.query.Session;
import io.monodon.tables.lance.LanceTables;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/// Runs DROP. What it drops can be restored until its files are purged.
@Singleton
record Removals(Gatekeeper gatekeeper, Drops drops, LanceTables lance, MaterializedViews views, Purges purges) {
    private static final Set<Kind> BELOW = Set.of(Kind.LANCE_TABLE, Kind.ICEBERG_TABLE, Kind.ICEBERG_VIEW);

    private enum What {
        TABLE("table", Kind.LANCE_TABLE, Kind.ICEBERG_TABLE),
        VIEW("view", Kind.ICEBERG_VIEW),
        MATERIALIZED_VIEW("materialized view", Kind.LANCE_TABLE),
        SCHEMA("schema", Kind.NAMESPACE);

        final String words;

        @SuppressWarnings("ImmutableEnumChecker")
        final List<Kind> kinds;

        What(String words, Kind... kinds) {
            this.words = words;
            this.kinds = List.of(kinds);
        }
    }

    /// Drops a table that a failed statement has made. If it has rows, they may have been hours of work, so only an
    /// empty one is purged at once.
    void undo(Caller caller, UUID table) {
        try {
            gatekeeper.admitIfAllowed(caller, Action.DROP, table).ifPresent(made -> {
                if (lance.drop(caller, made.name(), true).version() == 1) {
                    gatekeeper.admitParkedIfAllowed(caller, Action.DROP, table).ifPresent(purges::runNow);
                }
            });
        } catch (MonodonException e) {
            // It is protected, or deletions are on hold. The statement's own error says more.
            e.rethrowUnless(ErrorCode.INVALID_STATE, ErrorCode.TABLE_NOT_FOUND);
        }
    }

    /// Reads what follows `DROP`.
    void drop(Cursor statement, Session session) {
        What what = Stream.of(What.values())
                .filter(each -> statement.isAt(each.words.split(" ")))
                .findFirst()
                .orElseThrow(() -> statement.mistake("DROP takes a TABLE, VIEW, MATERIALIZED VIEW or SCHEMA"));
        statement.expect(what.words.split(" "));
        boolean ifExists = statement.accept("IF", "EXISTS");
        Name name = what == What.SCHEMA ? Writes.namespace(statement, session) : session.resolve(statement.name());
        boolean cascade = !statement.accept("RESTRICT") && what == What.SCHEMA && statement.accept("CASCADE");
        statement.expectEnd();
        Permit permit = gatekeeper.admit(session.caller(), Action.DROP, name);
        if (permit.find().isEmpty()) {
            if (ifExists) {
                return;
            }
            throw what.kinds.getFirst().missing(name);
        }
        Kind kind = permit.entry().kind();
        if (!what.kinds.contains(kind)) {
            throw ErrorCode.INVALID_INPUT.error(name + " is not a " + what.words);
        }
        if (what == What.MATERIALIZED_VIEW) {
            views.check(session.caller(), Action.DROP, name);
        }
        if (cascade) {
            drops.dropCascade(permit, BELOW);
        } else if (kind == Kind.LANCE_TABLE) {
            lance.drop(session.caller(), name, true);
        } else {
            drops.drop(permit, kind != Kind.NAMESPACE);
        }
    }
}
