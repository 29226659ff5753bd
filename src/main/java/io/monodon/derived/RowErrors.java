package io.monodon.derived;

import io.monodon.db.ViewDefinition;
import io.monodon.jobs.JobErrors;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Shows the rows that a table's jobs could not compute.
@Singleton
public record RowErrors(JobErrors errors, JobSupport support) {
    /// The newest job's first. A message may quote a value, so this needs `read`, also on a view's source.
    public List<JobErrors.RowError> list(
            Caller caller, Name table, @Nullable String job, @Nullable String column, int limit) {
        UUID id = support.admit(caller, Action.READ, table);
        ViewDefinition.of(id).ifPresent(view -> support.admitSources(caller, view));
        return errors.list(id, job, column, limit);
    }
}
