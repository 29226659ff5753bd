package io.monodon.tables.read;

import io.monodon.access.Permit;
import io.monodon.derive.source.IcebergVersion;
import io.monodon.derive.source.LanceVersion;
import io.monodon.derive.source.SourceVersion;
import io.monodon.lance.table.Snapshot;
import io.monodon.model.Action;
import jakarta.inject.Singleton;

/// Opens a version that has been written but not committed, for the checks of a merge.
@Singleton
public record UncommittedReads(RecallChecks recall) {
    /// @param version of the permit's table
    public TableSnapshot open(Permit permit, SourceVersion version) {
        permit.require(Action.READ);
        permit.demandWhole();
        return version instanceof LanceVersion(Snapshot snapshot)
                ? new LanceSnapshot(snapshot, null, recall)
                : new IcebergSnapshot((IcebergVersion) version, null);
    }
}
