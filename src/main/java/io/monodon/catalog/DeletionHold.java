package io.monodon.catalog;

import io.monodon.access.AuditLog;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.model.Action;
import jakarta.inject.Singleton;

/// A restored catalog knows nothing of later clones, policies and Iceberg commits, and so cannot tell which files are
/// needed. It deletes none until an administrator says that it is up to date.
@Singleton
public final class DeletionHold {
    public static final String REASON =
            "No files are deleted since the catalog was restored. Once it is up to date, an administrator lifts that by DELETE /api/v1/deletion-hold";

    private final Database database;

    public DeletionHold(Database database) {
        this.database = database;
    }

    public boolean isOn() {
        return database.first(Sql.of("SELECT FROM deletion_hold"), _ -> true).isPresent();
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
