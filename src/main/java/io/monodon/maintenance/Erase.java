package io.monodon.maintenance;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.catalog.DeletionHold;
import io.monodon.jobs.Claim;
import io.monodon.jobs.JobHandler;
import io.monodon.jobs.JobQueue;
import io.monodon.lance.dataset.Cleanup;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Erasure;
import io.monodon.lance.query.Queries;
import io.monodon.lance.table.Snapshot;
import io.monodon.model.Action;
import io.monodon.tables.lance.LanceTables;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Removes the Lance rows that match a filter from a table's files, and reports what still holds them.
@Singleton
public final class Erase implements JobHandler {
    /// Past this, running work no longer counts.
    private static final Duration PATIENCE = Duration.ofDays(2);

    private final Gatekeeper gatekeeper;
    private final JobQueue queue;
    private final LanceTables tables;
    private final LanceCleanup cleanup;
    private final Policies policies;
    private final DeletionHold hold;
    private final Documents documents;

    Erase(
            Gatekeeper gatekeeper,
            JobQueue queue,
            LanceTables tables,
            LanceCleanup cleanup,
            Policies policies,
            DeletionHold hold,
            Documents documents) {
        this.hold = hold;
        this.gatekeeper = gatekeeper;
        this.queue = queue;
        this.tables = tables;
        this.cleanup = cleanup;
        this.policies = policies;
        this.documents = documents;
    }

    /// @param secret the filter, which may name the very thing to be forgotten
    record Spec(String secret, @Nullable String branch, boolean dryRun) {}

    /// @param rows the live rows that matched
    /// @param uncommittedFiles files that no version names, which are too young to delete and may hold the rows
    record Report(long rows, Collection<String> blockers, long uncommittedFiles, Map<String, Long> removed) {}

    /// Checks the filter and returns the job's id.
    public UUID ask(Permit permit, @Nullable String branch, String filter, boolean dryRun) {
        permit.require(Action.WRITE);
        Snapshot latest = tables.open(permit, branch).dataset().latest();
        latest.manifest().checkWritable();
        Erasure.check(latest, filter);
        if (!dryRun) {
            hold.check();
        }
        return queue.submit(
                permit.entry().id(),
                kind(),
                documents.write(new Spec(filter, latest.files().branch(), dryRun)),
                permit.caller());
    }

    @Override
    public String kind() {
        return "erase";
    }

    @Override
    public void run(Claim claim, Execution execution) {
        Spec spec = documents.read(claim.job().spec(), Spec.class);
        Permit permit = Jobs.admit(gatekeeper, claim.job(), Action.WRITE);
        Dataset dataset = tables.open(permit, spec.branch()).dataset();
        var erasure = new Erasure(dataset, spec.secret(), execution);
        Instant orphansBefore =
                Instant.now().minus(policies.inherited(permit).orDefaults(true).orphanAge());
        var removed = new Counts();
        long rows;
        long uncommitted = 0;
        if (spec.dryRun()) {
            rows = Queries.count(dataset.latest(), spec.secret(), execution);
        } else {
            claim.beginCommit();
            rows = erasure.delete().deleted();
            claim.report(0.05);
            claim.awaitEarlierWork(PATIENCE);
            long clean = erasure.rewrite(new Progress(claim, 0.05, 0.8)).version();
            claim.report(0.85);
            Cleanup.Retention earlier =
                    (branch, version, _, _) -> Objects.equals(branch, spec.branch()) && version < clean;
            removed.add(
                    "versions",
                    cleanup.expire(permit, earlier, orphansBefore, execution.cancellation())
                            .versions());
            claim.awaitEarlierWork(PATIENCE);
            cleanup.sweep(permit, execution.cancellation(), removed);
            uncommitted = cleanup.uncommittedFiles(permit, execution.cancellation());
        }
        Set<String> blockers = erasure.blockers();
        // Whether a table that the caller may not read holds the rows is not theirs to learn, so it always counts.
        cleanup.clones(permit).forEach((id, clone) -> {
            Optional<Permit> readable = gatekeeper
                    .admitIfAllowed(permit.caller(), Action.READ, id)
                    .or(() -> gatekeeper.admitParkedIfAllowed(permit.caller(), Action.READ, id));
            if (readable.isEmpty() || erasure.isHeldBy(clone)) {
                blockers.add("clone "
                        + readable.map(found -> found.name() + (found.parked().isPresent() ? " (dropped)" : ""))
                                .orElse(id + " (hidden from you)"));
            }
        });
        cleanup.sources(permit).forEach((location, source) -> {
            if (source.filter(table -> table.commits().latest().isPresent() && !erasure.isHeldBy(table))
                    .isEmpty()) {
                blockers.add("source " + location);
            }
        });
        claim.answer(documents.write(new Report(rows, blockers, uncommitted, removed.toMap())));
        if (!spec.dryRun() && !blockers.isEmpty()) {
            throw ErrorCode.INVALID_STATE.error("The rows are deleted, but still held by " + String.join(", ", blockers)
                    + ". Remove those or erase in them, and erase again");
        }
    }
}
