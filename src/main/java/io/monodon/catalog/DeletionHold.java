package io.monodon.catalog;

import io.monodon.access.AuditLog;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.model.Action;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Optional;

/// A restored catalog knows nothing of later clones, policies, revocations and Iceberg commits. Until an administrator
/// says that it is up to date, it deletes no file, admits no earlier key, and serves no Iceberg table that has moved
/// on.
@Singleton
public final class DeletionHold {
    public static final String REASON =
            "No files are deleted since the catalog was restored. Once it is up to date, an administrator lifts that by DELETE /api/v1/deletion-hold";

    private final Database database;

    /// Only a restore sets a hold, and no server runs during one.
    private volatile boolean lifted;

    public DeletionHold(Database database) {
        this.database = database;
    }

    public boolean isOn() {
        return database.first(Sql.of("SELECT FROM deletion_hold"), _ -> true).isPresent();
    }

    /// When the catalog was restored, if it is on hold. Once it is not, this runs no SQL.
    public Optional<Instant> since() {
        Optional<Instant> since = lifted
                ? Optional.empty()
                : database.first(
                        Sql.of("SELECT since FROM deletion_hold ORDER BY since DESC"), row -> Database.instant(row, 1));
        lifted = since.isEmpty();
        return since;
    }

    public void check() {
        if (isOn()) {
            throw ErrorCode.INVALID_STATE.error(REASON);
        }
    }

    public void lift(Permit administrator) {
        administrator.require(Action.ADMINISTER);
        AuditLog.apply(
                database,
                administrator.caller(),
                "lift_deletion_hold",
                null,
                "",
                () -> ErrorCode.NOT_FOUND.error("Deletions are not on hold"),
                Sql.of("DELETE FROM deletion_hold"));
    }
}
