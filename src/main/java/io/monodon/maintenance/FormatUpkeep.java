package io.monodon.maintenance;

import io.monodon.base.Progress;
import io.monodon.access.Permit;
import io.monodon.base.Cancellation;
import java.util.List;

/// Maintenance of the tables of one format.
sealed interface FormatUpkeep permits LanceUpkeep, IcebergUpkeep {
    /// `steps` are all those of the pass.
    void run(Step step, List<Step> steps, Pass run, Progress progress, Counts counts);

    /// Deletes the files that an earlier step freed, but could not wait for.
    void sweep(Permit permit, Cancellation cancellation);
}
