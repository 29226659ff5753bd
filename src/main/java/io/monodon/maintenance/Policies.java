package io.monodon.maintenance;

import io.monodon.access.Permit;
import io.monodon.db.Outcome;
import io.monodon.db.Records;
import io.monodon.db.Tree;
import io.monodon.jobs.JobJson;
import io.monodon.jobs.JobQueue;
import io.monodon.jobs.Routine;
import io.monodon.model.Action;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/// Keeps policies, and gives every table its turn now and then, whether or not anyone has committed to it here.
@Singleton
public record Policies(Tree tree, JobQueue queue, JobJson json) {
    /// The mean time between two cleanups of a table.
    static final Duration PERIOD = Duration.ofHours(6);

    /// What is set on the entry itself.
    public Policy own(Permit permit) {
        return merged(List.of(permit.entry().id()));
    }

    /// What is set on the entry or above it.
    Policy inherited(Permit permit) {
        return merged(tree.upwardsFrom(permit.entry().id()));
    }

    private Policy merged(List<UUID> entries) {
        return Records.call(() -> PolicyRecord.getSession().findMultiple(PolicyRecord.class, entries)).stream()
                .filter(Objects::nonNull)
                .map(set -> json.read(set.settings, Policy.class))
                .reduce(Policy.NONE, Policy::over);
    }

    /// Replaces the entry's own policy. The tables that it covers are looked at within seconds.
    public void set(Permit permit, Policy policy) {
        permit.require(Action.ALTER);
        Entry entry = permit.entry();
        if (entry.kind() != Kind.NAMESPACE) {
            Maintenance.checkTable(permit);
        }
        var set = new PolicyRecord();
        set.entryId = entry.id();
        set.settings = json.write(policy);
        Outcome outcome = policy.equals(Policy.NONE)
                ? Records.write(() -> PolicyRecord.deleteById(entry.id()))
                : Records.save(set);
        if (outcome.known("the policy was set") == Outcome.ORPHAN) {
            throw entry.kind().missing(permit.name());
        }
        queue.suggestBelow(entry.id(), Routine.CLEANUP, Duration.ofSeconds(2), true);
    }

    /// Asks for a cleanup of each table that has none waiting.
    public void scheduleCleanups() {
        queue.suggestBelow(new UUID(0, 0), Routine.CLEANUP, PERIOD.multipliedBy(2), false);
    }
}
