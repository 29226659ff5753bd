package io.monodon.derive.view;

import io.monodon.lance.dataset.ViewColumns;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.proto.TransactionProto.Update;
import io.monodon.lance.table.Manifest;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.Versions;

/// The most that others have done to a view's rows since its last refresh. The server lets them delete rows, and a
/// client that commits straight to storage can do anything.
enum ViewEdits {
    NONE,
    DELETES,
    VALUES;

    /// It looks back as far as versions are kept.
    static ViewEdits of(Snapshot view) {
        var versions = new Versions(view.files());
        ViewEdits edits = NONE;
        for (long version = view.version(); version > 1; ) {
            Transaction change =
                    versions.find(version).flatMap(versions::transaction).orElse(null);
            if (change == null || ViewColumns.isRefresh(change)) {
                break;
            }
            if (ViewColumns.areEdited(view.schema(), change)) {
                return VALUES;
            }
            Update update = change.getUpdate();
            if (change.getDelete().getChangedCount() + change.getDelete().getRemovedIdsCount() > 0
                    || (update.getChangedCount() + update.getRemovedIdsCount() > 0 && lostRows(versions, version))) {
                edits = DELETES;
            }
            version = Math.min(
                    version - 1, change.hasRestore() ? change.getRestore().getVersion() : version);
        }
        return edits;
    }

    private static boolean lostRows(Versions versions, long version) {
        return !versions.find(version - 1)
                .map(Manifest::rowCount)
                .equals(versions.find(version).map(Manifest::rowCount));
    }
}
