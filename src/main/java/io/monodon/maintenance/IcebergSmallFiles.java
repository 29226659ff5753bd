package io.monodon.maintenance;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.base.Progress;
import io.monodon.jobs.JobQueue;
import io.monodon.jobs.Routine;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.iceberg.IcebergTables;
import io.monodon.tables.iceberg.SmallFiles;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;

/// The brief merges that follow some commits to an Iceberg table.
@Singleton
final class IcebergSmallFiles implements SmallFiles {
    private static final Logger LOG = Logger.getLogger(IcebergSmallFiles.class);
    private static final Duration LONGEST = Duration.ofSeconds(10);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMinutes(10);
    private static final Duration EARLY_CLEANUP = Duration.ofMinutes(10);

    private final Gatekeeper gatekeeper;
    private final IcebergTables tables;
    private final Policies policies;
    private final JobQueue queue;
    private final Set<UUID> running = ConcurrentHashMap.newKeySet();
    private final Cache<UUID, Boolean> failed =
            Caffeine.newBuilder().expireAfterWrite(PAUSE_AFTER_FAILURE).build();

    IcebergSmallFiles(Gatekeeper gatekeeper, IcebergTables tables, Policies policies, JobQueue queue) {
        this.gatekeeper = gatekeeper;
        this.tables = tables;
        this.policies = policies;
        this.queue = queue;
    }

    @Override
    public void merge(Entry table) {
        if (failed.getIfPresent(table.id()) != null || !running.add(table.id())) {
            return;
        }
        try {
            gatekeeper.admit(Caller.SYSTEM, Action.WRITE, table.id()).ifPresent(this::merge);
        } catch (RuntimeException e) {
            RuntimeException cause = MonodonException.unwrap(e);
            if (!(cause instanceof MonodonException known && known.code() == ErrorCode.CONFLICT)) {
                failed.put(table.id(), true);
                LOG.warnf("The small files of the table at %s were not merged: %s", table.location(), cause);
            }
        } finally {
            running.remove(table.id());
        }
    }

    private void merge(Permit permit) {
        Policy policy = policies.inherited(permit);
        Policy.Effective effective = policy.orDefaults(permit.entry().isMadeHere());
        if (!effective.enabled()) {
            return;
        }
        Cancellation deadline = Cancellation.after(LONGEST);
        IcebergTable table = tables.open(permit);
        if (IcebergDefaults.limitsSnapshots(permit.entry(), policy)
                && table.metadata().snapshots().size() > IcebergDefaults.MOST_SNAPSHOTS) {
            queue.suggest(Routine.CLEANUP.key(permit.entry().id()), Routine.CLEANUP.spec(), EARLY_CLEANUP);
        }
        // Manifests come first, since compaction writes each one anew that names a file it takes.
        if (!effective.skip().contains(Step.REWRITE_MANIFESTS)) {
            IcebergManifests.merge(table, IcebergEffort.BRIEF, Progress.NONE, new Counts());
        }
        if (!effective.skip().contains(Step.COMPACT)) {
            new IcebergCompaction(table, IcebergEffort.BRIEF, deadline).run(Progress.NONE, new Counts());
        }
    }
}
