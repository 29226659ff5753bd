package io.monodon.derived;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.db.ViewDefinition;
import io.monodon.jobs.Job;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Admits this package's jobs and callers to their tables and sources.
@Singleton
record JobSupport(Gatekeeper gatekeeper) {
    /// For a view that reads its sources as a query does, and so under its owner's row rules.
    JobSupport underRules() {
        return new JobSupport(gatekeeper.underRules());
    }

    /// Admits a job's caller to writing its table, unless that has been dropped and the job was unasked.
    Optional<Permit> admit(Job job) {
        Optional<Permit> permit = gatekeeper.admit(job.caller(), Action.WRITE, job.entryId());
        if (permit.isEmpty() && !job.isAutomatic()) {
            throw ErrorCode.TABLE_NOT_FOUND.error("The table has been dropped");
        }
        return permit;
    }

    /// Admits a caller to a Lance table, and returns its id.
    UUID admit(Caller caller, Action action, Name table) {
        return gatekeeper.admit(caller, action, table).entry(Kind.LANCE_TABLE).id();
    }

    void admitSources(Caller caller, ViewDefinition view) {
        view.allSources().forEach(source -> admitSource(caller, source));
    }

    Permit admitSource(Caller caller, @Nullable UUID source) {
        return Optional.ofNullable(source)
                .flatMap(id -> gatekeeper.admit(caller, Action.READ, id))
                .orElseThrow(() -> ErrorCode.INVALID_STATE.error("The source table has been dropped"));
    }
}
