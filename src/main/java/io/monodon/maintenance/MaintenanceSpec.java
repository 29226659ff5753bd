package io.monodon.maintenance;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.monodon.jobs.Routine;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The spec of a maintenance job.
///
/// @param routine null for a job on demand
/// @param steps null for all that the table's policy does not skip
/// @param policy settings that override the table's for this job
/// @param everyRow whether a client is waiting for all rows to be indexed
record MaintenanceSpec(
        @Nullable Routine routine,
        @Nullable Set<Step> steps,
        @Nullable Policy policy,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean dryRun,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean everyRow) {
    boolean followsCommits() {
        return routine != null && routine.followsCommits();
    }
}
