package io.monodon.maintenance;

import io.monodon.access.Permit;
import io.monodon.base.Cancellation;
import io.monodon.base.MonodonException;
import io.monodon.base.Progress;
import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.iceberg.IcebergTables;
import jakarta.inject.Singleton;
import java.util.List;

/// The steps of maintenance on an Iceberg table.
@Singleton
record IcebergMaintenance(IcebergTables tables, IcebergCleanup cleanup) implements FormatMaintenance {
    @Override
    public void sweep(Permit permit, Cancellation cancellation) {
        cleanup.sweep(permit, cancellation, new Counts());
    }

    @Override
    public void run(Step step, List<Step> steps, MaintenanceRun run, Progress progress, Counts counts) {
        try {
            IcebergTable table = tables.open(run.permit());
            switch (step) {
                case COMPACT ->
                    new IcebergCompaction(
                                    table,
                                    IcebergEffort.of(run),
                                    run.execution().cancellation())
                            .run(progress, counts);
                case REWRITE_MANIFESTS -> IcebergManifests.merge(table, IcebergEffort.of(run), progress, counts);
                default -> cleanup.run(step, table, run, progress, counts);
            }
        } catch (RuntimeException e) {
            throw MonodonException.unwrap(e);
        }
    }
}
