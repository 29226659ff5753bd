package io.monodon.maintenance;

import io.monodon.base.Progress;
import io.monodon.tables.iceberg.IcebergTable;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableProperties;

/// Merges the small data manifests of an Iceberg table's main branch.
final class IcebergManifests {
    /// Unasked, manifests are merged once that saves this many.
    private static final int WORTHWHILE = 16;

    private IcebergManifests() {}

    static void merge(IcebergTable table, IcebergEffort effort, Progress progress, Counts counts) {
        Snapshot current = table.table().currentSnapshot();
        if (current == null) {
            return;
        }
        long target = table.metadata()
                .propertyAsLong(
                        TableProperties.MANIFEST_TARGET_SIZE_BYTES, TableProperties.MANIFEST_TARGET_SIZE_BYTES_DEFAULT);
        List<ManifestFile> small = current.dataManifests(table.io()).stream()
                .filter(manifest -> manifest.length() < target / 2)
                .toList();
        Set<ManifestFile> chosen = Set.copyOf(effort.choose(small, ManifestFile::length));
        long specs =
                chosen.stream().map(ManifestFile::partitionSpecId).distinct().count();
        if (chosen.size() - specs < (effort == IcebergEffort.FULL ? 1 : WORTHWHILE)) {
            return;
        }
        progress.beforeCommit();
        // With one cluster, the library fills one manifest at a time for each partition spec.
        table.commit(
                table.table().rewriteManifests().rewriteIf(chosen::contains).clusterBy(_ -> ""));
        counts.add("manifests_removed", chosen.size());
    }
}
