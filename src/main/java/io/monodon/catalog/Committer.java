package io.monodon.catalog;

import static java.util.Objects.requireNonNull;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.Database;
import io.monodon.db.Outcome;
import io.monodon.db.Sql;
import io.monodon.db.Timer;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.model.ParkedState;
import io.monodon.storage.ObjectStore;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/// Commits changes to any number of tables at once: decide in the database, publish Lance manifests, settle. The
/// decision and each manifest are synced before the call returns.
///
/// A commit ends in one of three ways:
///
/// - **Done**: the call returns, and every change is durable.
/// - **Unknown**: `COMMIT_UNKNOWN`. It may have applied or may yet, so its files must be kept.
/// - **Failed**: any other error, and nothing applied. After `CONFLICT` the winner is visible in storage and to a new
///   permit, so the caller can rebase and try again.
@Singleton
public record Committer(Database database, Gatekeeper gatekeeper, Locations locations) {
    private static final Logger LOG = Logger.getLogger(Committer.class);
    private static final Timer TIMER = new Timer("commit", "Commits, from when their files are written");
    private static final String WAS_APPLIED = """
            SELECT FROM entry WHERE id = ?
            AND (commit_id = ? OR EXISTS (SELECT FROM pending_version WHERE entry_id = id AND commit_id = ?))""";

    private static final String UNSETTLED = "SELECT DISTINCT entry_id FROM pending_version";

    public void commit(TableChange change) {
        commit(List.of(change));
    }

    /// Commits a new table, and its provenance in the same transaction.
    public void commit(TableChange change, Provenance provenance, UUID table, long version) {
        var _ = TIMER.time("single", () -> apply(List.of(change), provenance.of(table, version)));
        change.noteApplied();
    }

    /// Returns the Lance manifests as they were published, by table. One that a direct writer displaced has a later
    /// version than its change.
    public Map<Name, TableChange.Manifest> commit(List<? extends TableChange> changes) {
        Map<Name, TableChange.Manifest> published =
                TIMER.time(changes.size() > 1 ? "joint" : "single", () -> apply(changes, List.of()));
        changes.forEach(TableChange::noteApplied);
        return published;
    }

    private Map<Name, TableChange.Manifest> apply(List<? extends TableChange> changes, List<Sql> records) {
        if (changes.stream().map(change -> change.permit().name()).distinct().count() != changes.size()) {
            throw ErrorCode.INVALID_INPUT.error("A commit can change each table only once");
        }
        UUID commitId = UUID.randomUUID();
        boolean joint = changes.size() > 1;
        // Rows are locked in id order, so that two commits never wait for each other.
        List<Decision> decisions = changes.stream()
                .map(change -> Decision.of(change, commitId, joint))
                .sorted(Comparator.comparing(Decision::entryId))
                .toList();
        decisions.forEach(decision -> prepare(decision, joint));
        var staged = new HashMap<UUID, ObjectStore.Staged>();
        try {
            for (Decision decision : decisions) {
                TableChange.Manifest manifest = decision.manifest();
                if (manifest != null) {
                    staged.put(decision.entryId(), store(decision).stage(manifest.path(), manifest.bytes()));
                }
            }
            decide(decisions, records, commitId);
            return publish(decisions, staged, commitId);
        } finally {
            staged.values().forEach(ObjectStore.Staged::close);
        }
    }

    /// Runs a step that follows the decision, and so cannot make the commit fail.
    private static <T> T recorded(Supplier<T> step) {
        try {
            return step.get();
        } catch (RuntimeException e) {
            throw ErrorCode.COMMIT_UNKNOWN.error(
                    "The commit is recorded and will be completed when storage answers: " + e.getMessage(), e);
        }
    }

    /// Rolls forward the versions that a server left pending when it died. Their tables' jobs wait for that.
    public void finishLeftovers() {
        for (UUID id : database.query(Sql.of(UNSETTLED), row -> row.getObject(1, UUID.class))) {
            try {
                gatekeeper
                        .admit(Caller.SYSTEM, Action.READ, id)
                        .or(() -> gatekeeper.admitParked(Caller.SYSTEM, Action.READ, id))
                        .filter(permit -> !permit.parked().equals(Optional.of(ParkedState.PURGING)))
                        .ifPresent(this::finishPending);
            } catch (MonodonException e) {
                LOG.warnf("A version of table %s is still pending: %s", id, e.getMessage());
            }
        }
    }

    /// Rolls forward the versions that were pending when the permit was given, and returns the head of main. This runs
    /// no SQL if there were none.
    public long finishPending(Permit permit) {
        Entry entry = permit.entry();
        return entry.hasPending()
                ? pendingOf(permit, entry.id(), locations.open(permit)).finishAll()
                : entry.version();
    }

    /// Records that storage holds this version of main, as when a writer has bypassed the catalog.
    public void adopt(Permit permit, long version) {
        UUID id = permit.entry(Kind.LANCE_TABLE).id();
        var _ = database.write(
                Sql.of("UPDATE entry SET version = ? WHERE id = ? AND version < ?", version, id, version));
    }

    /// Records that storage has fallen behind a settled version, as when a registered table was made anew there.
    public void rewind(Permit permit, long settled, long version) {
        UUID id = permit.entry(Kind.LANCE_TABLE).id();
        var _ = database.write(
                Sql.of("UPDATE entry SET version = ? WHERE id = ? AND version = ?", version, id, settled));
    }

    public BranchHeads branchHeads(Permit permit) {
        return new BranchHeads(database, permit.entry(Kind.LANCE_TABLE).id());
    }

    private void prepare(Decision decision, boolean joint) {
        if (decision.change() instanceof TableChange.Deregister(Permit permit)) {
            finishPending(permit);
        }
        TableChange.Manifest manifest = decision.manifest();
        if (manifest != null) {
            ObjectStore table = store(decision);
            table.checkWritable();
            // Alone, a version finds this out by publishing. With others that would be too late.
            if (joint && table.stat(manifest.path()).isPresent()) {
                throw conflict(List.of(decision));
            }
        }
    }

    private void decide(List<Decision> decisions, List<Sql> records, UUID commitId) {
        Outcome outcome = database.write(Stream.concat(decisions.stream().map(Decision::statement), records.stream())
                .toList());
        switch (outcome) {
            case APPLIED -> {}
            case UNKNOWN -> {
                if (!wasApplied(decisions, commitId)) {
                    throw ErrorCode.COMMIT_UNKNOWN.error("The database did not say whether the commit applied");
                }
            }
            case OVERLAP ->
                throw Locations.overlap(decisions.stream()
                        .flatMap(decision -> Stream.of(Decision.folders(decision.claims())))
                        .toList());
            case STALE, DUPLICATE, ORPHAN -> {
                decisions.forEach(decision -> explainRefusal(decision.change()));
                throw conflict(decisions);
            }
        }
    }

    /// Not finding the id proves nothing: the commit may be in flight, or another may have followed it.
    private boolean wasApplied(List<Decision> decisions, UUID commitId) {
        try {
            return decisions.stream()
                    .map(decision -> Sql.of(WAS_APPLIED, decision.entryId(), commitId, commitId))
                    .anyMatch(sql -> !database.query(sql, _ -> true).isEmpty());
        } catch (MonodonException _) {
            return false;
        }
    }

    /// Throws a better error than a conflict if there is one, and otherwise makes the winner visible.
    private void explainRefusal(TableChange change) {
        Permit now = gatekeeper.renew(change.permit());
        if (change instanceof TableChange.Create create) {
            now.checkFree(create.kind());
            return;
        }
        Entry seen = change.permit().entry();
        if (!now.entry(seen.kind()).id().equals(seen.id())) {
            throw seen.kind().missing(now.name());
        }
        finishPending(now);
        new WriteStops(database).check(now);
    }

    private Map<Name, TableChange.Manifest> publish(
            List<Decision> decisions, Map<UUID, ObjectStore.Staged> staged, UUID commitId) {
        boolean joint = decisions.size() > 1;
        var published = new HashMap<Name, TableChange.Manifest>();
        var displaced = new ArrayList<Decision>();
        for (Decision decision : decisions) {
            TableChange.Manifest manifest = decision.manifest();
            if (manifest != null) {
                Permit permit = decision.change().permit();
                var pending = new PendingVersions.Pending(commitId, joint, manifest);
                recorded(() -> pendingOf(permit, decision.entryId(), store(decision))
                                .finish(pending, requireNonNull(staged.get(decision.entryId()))))
                        .ifPresentOrElse(done -> published.put(permit.name(), done), () -> displaced.add(decision));
            }
        }
        if (!displaced.isEmpty()) {
            throw joint
                    ? ErrorCode.COMMIT_UNKNOWN.error(
                            "The commit applied, except that a direct writer made a conflicting change to "
                                    + names(displaced) + ", to which writes are now stopped")
                    : conflict(displaced);
        }
        return published;
    }

    private PendingVersions pendingOf(Permit permit, UUID id, ObjectStore table) {
        return new PendingVersions(database, id, table, location -> locations.openReferenced(permit, location));
    }

    private ObjectStore store(Decision decision) {
        return decision.change() instanceof TableChange.Create
                ? decision.claims().getFirst().store()
                : locations.open(decision.change().permit());
    }

    private static MonodonException conflict(List<Decision> decisions) {
        return ErrorCode.CONFLICT.error("Another commit came first on " + names(decisions));
    }

    private static String names(List<Decision> decisions) {
        return decisions.stream()
                .map(decision -> decision.change().permit().name().toString())
                .collect(Collectors.joining(", "));
    }
}
