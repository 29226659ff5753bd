package io.monodon.sql.write;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.Backoff;
import io.monodon.base.ErrorCode;
import io.monodon.model.Action;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.sql.query.Plan;
import io.monodon.sql.query.Session;
import jakarta.inject.Singleton;
import java.util.List;

/// Runs INSERT, UPDATE, DELETE and MERGE on a table of either format.
@Singleton
record RowWrites(Gatekeeper gatekeeper, LanceWrites lance, IcebergWrites iceberg, Copies copies) {
    /// Each try runs the statement's query again.
    static final Backoff TRIES = Backoff.CONFLICTS.withTries(10);

    long insert(Insert insert, Session session) {
        return TRIES.retryConflicts(() -> {
            Permit table = admit(insert.written(), session);
            boolean inLance = isLance(table);
            return copies.into(
                    table,
                    note -> inLance
                            ? lance.insert(table, insert, note, session)
                            : iceberg.insert(table, insert, note, session),
                    rows -> rows > 0);
        });
    }

    long change(RowStatement statement, Session session) {
        return TRIES.retryConflicts(() -> {
            Permit table = admit(statement.subject().written(), session);
            // Statements that hold workers wait for the table's turn, so none may wait for a worker in its turn.
            session.reserveWorker();
            boolean inLance = isLance(table);
            return copies.into(
                    table,
                    note -> inLance
                            ? lance.change(table, statement, note, session)
                            : iceberg.change(table, statement, note, session),
                    rows -> rows > 0);
        });
    }

    private Permit admit(Name written, Session session) {
        return gatekeeper.underRules().admit(session.caller(), Action.WRITE, session.resolve(written));
    }

    private static boolean isLance(Permit table) {
        return switch (table.find().map(Entry::kind).orElse(Kind.NAMESPACE)) {
            case LANCE_TABLE -> true;
            case ICEBERG_TABLE -> false;
            case ICEBERG_VIEW -> throw ErrorCode.INVALID_INPUT.error(table.name() + " is a view; write to its tables");
            case GENERIC_TABLE ->
                throw ErrorCode.UNSUPPORTED.error(table.name() + " is neither a Lance nor an Iceberg table");
            case NAMESPACE -> throw Kind.LANCE_TABLE.missing(table.name());
        };
    }

    /// Fails with `CONFLICT` unless a query reads the version of a table that is to be changed, since the places of
    /// rows hold for no other.
    static void checkRead(Plan plan, Permit table, long version) {
        List<Plan.Table> reads = plan.tables().stream()
                .filter(read -> read.newest() && read.permit().name().equals(table.name()))
                .toList();
        if (reads.isEmpty()
                || !reads.stream()
                        .allMatch(read ->
                                read.permit().entry().id().equals(table.entry().id())
                                        && read.snapshot().version() == version)) {
            throw ErrorCode.CONFLICT.error("Other writers keep changing " + table.name() + "; nothing was changed");
        }
    }
}
