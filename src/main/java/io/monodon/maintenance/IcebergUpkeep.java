package io.monodon.maintenance;

import io.monodon.access.Permit;
import io.monodon.base.Cancellation;
import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.iceberg.IcebergTables;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Predicate;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.RewriteManifests;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableProperties;

/// The steps of maintenance on an Iceberg table.
@Singleton
final class IcebergUpkeep implements FormatUpkeep {
    /// Unasked, manifests are merged once that saves this many.
    private static final int WORTHWHILE = 16;

    private final IcebergTables tables;
    private final IcebergCleanup cleanup;

    IcebergUpkeep(IcebergTables tables, IcebergCleanup cleanup) {
        this.tables = tables;
        this.cleanup = cleanup;
    }

    @Override
    public void sweep(Permit permit, Cancellation cancellation) {
        cleanup.sweep(permit, cancellation, new Counts());
    }

    @Override
    public void run(Step step, List<Step> steps, Pass pass, Progress progress, Counts counts) {
        try {
            IcebergTable table = tables.open(pass.permit());
            switch (step) {
                case COMPACT -> new IcebergCompaction(table, pass).run(progress, counts);
                case REWRITE_MANIFESTS -> mergeManifests(table, pass, progress, counts);
                default -> cleanup.run(step, table, pass, progress, counts);
            }
        } catch (RuntimeException e) {
            throw IcebergTable.unwrap(e);
        }
    }

    private static void mergeManifests(IcebergTable table, Pass pass, Progress progress, Counts counts) {
        long target = table.metadata()
                .propertyAsLong(
                        TableProperties.MANIFEST_TARGET_SIZE_BYTES, TableProperties.MANIFEST_TARGET_SIZE_BYTES_DEFAULT);
        Predicate<ManifestFile> isSmall = manifest -> manifest.length() < target / 2;
        List<ManifestFile> small = manifests(table).stream().filter(isSmall).toList();
        long specs =
                small.stream().map(ManifestFile::partitionSpecId).distinct().count();
        if (small.size() - specs < (pass.isAsked() ? 1 : WORTHWHILE)) {
            return;
        }
        progress.beforeCommit();
        // With one cluster, the library fills one manifest at a time for each partition spec.
        RewriteManifests rewrite =
                table.table().rewriteManifests().rewriteIf(isSmall).clusterBy(_ -> "");
        table.commit(rewrite);
        counts.add("manifests_removed", small.size());
    }

    private static List<ManifestFile> manifests(IcebergTable table) {
        Snapshot current = table.table().currentSnapshot();
        return current == null ? List.of() : current.dataManifests(table.table().io());
    }
}
