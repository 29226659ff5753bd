package io.monodon.lance.dataset;

import io.monodon.base.ErrorCode;
import io.monodon.lance.table.Snapshot;

/// The version that staged rows would make next. It is for a catalog to publish together with other tables' changes.
///
/// @param path the manifest's final name, below the branch's folder
public record StagedVersion(long version, String path, byte[] manifest) {
    public static StagedVersion of(Dataset dataset, StagedRows rows, boolean overwrite) {
        rows.checkPresent(dataset.files());
        Snapshot latest = dataset.latest(Long.MAX_VALUE);
        if (!rows.fit(latest.manifest(), overwrite)) {
            throw ErrorCode.INVALID_STATE.error("The table's schema changed during the upload; nothing was changed");
        }
        long version = latest.version() + 1;
        return new StagedVersion(
                version,
                latest.manifest().naming().path(version),
                dataset.commits().prepare(latest, rows.operation(overwrite).build()));
    }
}
