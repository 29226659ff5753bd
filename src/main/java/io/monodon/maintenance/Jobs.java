package io.monodon.maintenance;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.changes.Merges;
import io.monodon.derived.DefinitionAccess;
import io.monodon.jobs.Job;
import io.monodon.jobs.JobQueue;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Jobs as callers see them: whoever may describe a table sees its jobs, and whoever may write to it can cancel them.
@Singleton
public record Jobs(JobQueue queue, Gatekeeper gatekeeper, DefinitionAccess definitionAccess) {
    public record Seen(Job job, Name table) {}

    /// Admits a running job's caller to its table.
    static Permit admit(Gatekeeper gatekeeper, Job job, Action action) {
        return gatekeeper
                .admit(job.caller(), action, job.entryId())
                .orElseThrow(() -> ErrorCode.TABLE_NOT_FOUND.error("The table has been dropped"));
    }

    /// The job with an id, if its table lies below a namespace.
    public Seen find(Caller caller, Name below, String id) {
        gatekeeper.verify(caller);
        return Optional.of(id)
                .filter(text -> text.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"))
                .flatMap(text -> queue.find(UUID.fromString(text)))
                .flatMap(job -> tableOf(caller, below, job).map(table -> new Seen(shown(caller, job), table)))
                .orElseThrow(() -> ErrorCode.JOB_NOT_FOUND.error("Job '" + id + "' does not exist"));
    }

    public Seen cancel(Caller caller, Name below, String id) {
        Job job = find(caller, below, id).job();
        if (gatekeeper.admit(caller, Action.WRITE, job.entryId()).isPresent()) {
            queue.cancel(job.id());
        }
        return find(caller, below, id);
    }

    /// The newest jobs of a table, or of the tables below a namespace, whose numbers are below `before`.
    public List<Seen> list(Caller caller, Name scope, Job.@Nullable State state, long before, int limit) {
        gatekeeper.verify(caller);
        UUID table = scope.isRoot()
                ? null
                : gatekeeper
                        .admit(caller, Action.DESCRIBE, scope)
                        .find()
                        .filter(entry -> entry.kind() != Kind.NAMESPACE)
                        .map(Entry::id)
                        .orElse(null);
        var seen = new ArrayList<Seen>();
        var tables = new HashMap<UUID, Optional<Name>>();
        for (long cursor = before; seen.size() < limit; ) {
            List<Job> page = queue.list(table, state, cursor, limit);
            for (Job job : page) {
                tables.computeIfAbsent(job.entryId(), _ -> tableOf(caller, scope, job))
                        .ifPresent(name -> seen.add(new Seen(shown(caller, job), name)));
            }
            if (page.size() < limit) {
                break;
            }
            cursor = page.getLast().number();
        }
        return seen.subList(0, Math.min(limit, seen.size()));
    }

    private Job shown(Caller caller, Job job) {
        // An erasure names tables that only its caller may know of, and a merge quotes the rows that conflict.
        boolean merges = job.kind().equals(Merges.KIND);
        if ((merges || job.kind().equals(Erase.KIND))
                && !caller.name().equals(job.caller().name())
                && gatekeeper
                        .admitIfAllowed(caller, Action.ADMINISTER, job.entryId())
                        .isEmpty()) {
            return job.without("The cause is shown only to who asked for the %s, and to the table's owner"
                    .formatted(merges ? "merge" : "erasure"));
        }
        return job.failure() == null || definitionAccess.showsFailure(caller, job)
                ? job
                : job.without("The cause is shown only to those who may read the source or manage the table");
    }

    private Optional<Name> tableOf(Caller caller, Name scope, Job job) {
        return visible(gatekeeper, caller, job.entryId()).filter(name -> name.startsWith(scope));
    }

    /// The name of an entry, if the caller may know it.
    static Optional<Name> visible(Gatekeeper gatekeeper, Caller caller, UUID entry) {
        return gatekeeper.admitIfAllowed(caller, Action.DESCRIBE, entry).map(Permit::name);
    }
}
