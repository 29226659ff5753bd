package io.monodon.maintenance;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.db.Database;
import io.monodon.db.Outcome;
import io.monodon.db.Sql;
import io.monodon.jobs.Routine;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.UUID;

/// Keeps policies, and gives every table its turn now and then, whether or not anyone has committed to it here.
@Singleton
public final class Policies {
    /// The mean time between two cleanups of a table.
    static final Duration PERIOD = Duration.ofHours(6);

    private static final String INHERITED = """
            WITH RECURSIVE walk AS (
                SELECT id, parent_id, 0 AS height FROM entry WHERE id = ?
                UNION ALL
                SELECT entry.id, entry.parent_id, height + 1 FROM walk JOIN entry ON entry.id = walk.parent_id)
            SELECT settings FROM walk JOIN maintenance_policy ON entry_id = id ORDER BY height""";

    private static final String SET = """
            INSERT INTO maintenance_policy VALUES (?, ?::jsonb)
            ON CONFLICT (entry_id) DO UPDATE SET settings = excluded.settings""";

    /// Takes the root, the longest delay in seconds and whether waiting jobs are brought forward.
    private static final String SCHEDULE = """
            WITH RECURSIVE below AS (
                SELECT id, kind FROM entry WHERE id = ?
                UNION ALL
                SELECT entry.id, entry.kind FROM below JOIN entry ON parent_id = below.id WHERE below.kind = 'NAMESPACE')
            INSERT INTO job (entry_id, kind, subject, spec, caller, due)
            SELECT id, ?, ?, ?::jsonb, ?, now() + random() * ? * interval '1 second'
            FROM below WHERE kind IN ('LANCE_TABLE', 'ICEBERG_TABLE') ORDER BY id
            ON CONFLICT (entry_id, kind, subject) WHERE state = 'QUEUED' DO\s""";

    private final Database database;
    private final Documents documents;

    Policies(Database database, Documents documents) {
        this.database = database;
        this.documents = documents;
    }

    /// What is set on the entry itself.
    public Policy own(Permit permit) {
        return merged(Sql.of(
                "SELECT settings FROM maintenance_policy WHERE entry_id = ?",
                permit.entry().id()));
    }

    /// What is set on the entry or above it.
    Policy inherited(Permit permit) {
        return merged(Sql.of(INHERITED, permit.entry().id()));
    }

    private Policy merged(Sql statement) {
        return database.query(statement, row -> documents.read(row.getString(1), Policy.class)).stream()
                .reduce(Policy.NONE, Policy::over);
    }

    /// Replaces the entry's own policy. The tables that it covers are looked at within seconds.
    public void set(Permit permit, Policy policy) {
        permit.require(Action.ALTER);
        Entry entry = permit.entry();
        if (entry.kind() != Kind.NAMESPACE) {
            Maintenance.checkTable(permit);
        }
        Outcome outcome = database.write(
                policy.equals(Policy.NONE)
                        ? Sql.of("DELETE FROM maintenance_policy WHERE entry_id = ?", entry.id())
                        : Sql.of(SET, entry.id(), documents.write(policy)));
        switch (outcome) {
            case ORPHAN -> throw entry.kind().missing(permit.name());
            case UNKNOWN -> throw ErrorCode.UNAVAILABLE.error("The database did not say whether the policy was set");
            default -> schedule(entry.id(), Duration.ofSeconds(2), "UPDATE SET due = least(job.due, excluded.due)");
        }
    }

    /// Asks for a cleanup of each table that has none waiting.
    public void scheduleCleanups() {
        schedule(new UUID(0, 0), PERIOD.multipliedBy(2), "NOTHING");
    }

    private void schedule(UUID top, Duration within, String ifWaiting) {
        var _ = database.write(Sql.of(
                SCHEDULE + ifWaiting,
                top,
                Routine.KIND,
                Routine.CLEANUP.subject(),
                Routine.CLEANUP.spec(),
                Caller.SYSTEM.name(),
                within.toSeconds()));
    }
}
