package io.monodon.catalog;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.model.Action;
import jakarta.inject.Singleton;
import java.util.Optional;

/// A Lance table whose part in a commit of several tables lost to a direct writer's conflicting change is out of step
/// with the others. It takes no commits and is not cleaned up until someone has looked at it.
@Singleton
public record WriteStops(Database database) {
    /// The location of the manifest that lost, if the table is stopped.
    public Optional<String> find(Permit permit) {
        return database.first(
                Sql.of(
                        "SELECT location || '/' || stopped_by FROM entry WHERE id = ? AND stopped_by IS NOT NULL",
                        permit.entry().id()),
                row -> row.getString(1));
    }

    public void check(Permit permit) {
        find(permit).ifPresent(manifest -> {
            throw ErrorCode.INVALID_STATE.error(
                    "Writes to %s are stopped: a direct writer's change conflicted with its part in a commit of several tables, which is kept as %s. Delete its write-stop in the admin API to go on"
                            .formatted(permit.name(), manifest));
        });
    }

    public void lift(Permit permit) {
        permit.require(Action.ALTER);
        Sql resume = Sql.of(
                "UPDATE entry SET stopped_by = NULL WHERE id = ?",
                permit.entry().id());
        database.write(resume).known("writes were resumed");
    }
}
