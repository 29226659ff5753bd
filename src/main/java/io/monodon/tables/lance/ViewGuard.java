package io.monodon.tables.lance;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.db.ViewDefinition;
import io.monodon.lance.dataset.ViewColumns;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.Snapshot;
import jakarta.inject.Singleton;

/// Refuses the commits, by any client, that would make a materialized view disagree with its query.
@Singleton
final class ViewGuard {
    /// A branch or a copy of a view has its columns too, but follows no query.
    void check(Permit table, Snapshot base, Transaction transaction) {
        if (base.files().branch() == null
                && ViewColumns.areEdited(base.schema(), transaction)
                && ViewDefinition.of(table.entry().id()).isPresent()) {
            throw ErrorCode.INVALID_INPUT.error(table.name()
                    + " is a materialized view, whose rows and defined columns come only from its query."
                    + " Change the source, or give the view another query");
        }
    }
}
