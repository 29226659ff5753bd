package io.monodon.tables.lance;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.lance.dataset.ViewColumns;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.Snapshot;
import jakarta.inject.Singleton;

/// Refuses the commits, by any client, that would make a materialized view disagree with its query.
@Singleton
final class ViewGuard {
    private final Database database;

    ViewGuard(Database database) {
        this.database = database;
    }

    /// A branch or a copy of a view has its columns too, but follows no query.
    void check(Permit table, Snapshot base, Transaction transaction) {
        if (base.files().branch() == null && ViewColumns.areEdited(base.schema(), transaction) && isView(table)) {
            throw ErrorCode.INVALID_INPUT.error(table.name()
                    + " is a materialized view, whose rows and defined columns come only from its query."
                    + " Change the source, or give the view another query");
        }
    }

    private boolean isView(Permit table) {
        Sql query = Sql.of(
                "SELECT FROM materialized_view WHERE entry_id = ?",
                table.entry().id());
        return database.first(query, _ -> true).isPresent();
    }
}
