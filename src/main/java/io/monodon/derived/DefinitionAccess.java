package io.monodon.derived;

import io.monodon.access.Gatekeeper;
import io.monodon.db.Records;
import io.monodon.db.ViewDefinition;
import io.monodon.jobs.Job;
import io.monodon.jobs.JobJson;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.tables.lance.BackfillJob;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Decides who may see how a table was derived. A query can hold a salt, and names the source and its columns.
@Singleton
public record DefinitionAccess(Gatekeeper gatekeeper, JobJson json) {
    boolean showsDefinition(Caller caller, ViewDefinition view) {
        List<@Nullable UUID> sources = view.allSources();
        return may(caller, Action.ALTER, view.entryId)
                || (!sources.isEmpty() && sources.stream().allMatch(source -> may(caller, Action.READ, source)));
    }

    /// Whether a caller may see the message of a job's failure, which can quote a definition or the source's values.
    public boolean showsFailure(Caller caller, Job job) {
        return switch (job.kind()) {
            case ViewRefreshes.KIND ->
                ViewDefinition.of(job.entryId())
                        .filter(view -> showsDefinition(caller, view))
                        .isPresent();
            case Exports.KIND ->
                may(caller, Action.ALTER, job.entryId())
                        || may(
                                caller,
                                Action.READ,
                                json.read(job.spec(), Exports.Spec.class).source());
            case ExportRefreshes.KIND ->
                may(caller, Action.ALTER, job.entryId())
                        || Records.find(FollowingExport.class, job.entryId())
                                .filter(export -> may(caller, Action.READ, export.sourceId))
                                .isPresent();
            case BackfillJob.KIND, Reembeddings.KIND ->
                may(caller, Action.READ, job.entryId()) || may(caller, Action.ALTER, job.entryId());
            default -> true;
        };
    }

    private boolean may(Caller caller, Action action, @Nullable UUID table) {
        return table != null && gatekeeper.admitIfAllowed(caller, action, table).isPresent();
    }
}
