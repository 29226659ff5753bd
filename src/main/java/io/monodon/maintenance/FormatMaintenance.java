package io.monodon.maintenance;

import io.monodon.access.Permit;
import io.monodon.base.Cancellation;
import io.monodon.base.Progress;
import java.util.List;

/// Maintenance of the tables of one format.
sealed interface FormatMaintenance permits LanceMaintenance, IcebergMaintenance {
    /// `steps` are all those of the pass.
    void run(Step step, List<Step> steps, MaintenanceRun run, Progress progress, Counts counts);

    /// Deletes the files that an earlier step freed, but could not wait for.
    void sweep(Permit permit, Cancellation cancellation);
}
