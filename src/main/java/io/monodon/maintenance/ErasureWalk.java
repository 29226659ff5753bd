package io.monodon.maintenance;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.base.Progress;
import io.monodon.db.Derivations;
import io.monodon.derive.source.StoredVersion;
import io.monodon.derived.Derivatives;
import io.monodon.jobs.Claim;
import io.monodon.jobs.Job;
import io.monodon.lance.dataset.cleanup.Erasure;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/// One erasure, from the table that was named through all that was made from it. A table's history is expired only
/// after those tables have had their turn, since their rows are traced through it.
final class ErasureWalk {
    /// Past this, running work no longer counts.
    private static final Duration PATIENCE = Duration.ofDays(2);

    private static final int MOST_FILES_NAMED = 3;

    /// @param rows the live rows that were found there
    record Followed(String table, long rows) {}

    /// @param rows the live rows that matched
    /// @param uncommittedFiles files that no version names, which are too young to delete and may hold the rows
    record Report(
            long rows,
            List<Followed> followed,
            Collection<String> blockers,
            long uncommittedFiles,
            Map<String, Long> removed) {}

    /// A table that the walk has reached.
    ///
    /// @param label how blockers name it; empty for the first
    /// @param deletes whether the trace may be trusted to delete rows, and not only to find them
    private record Stop(Permit permit, Erasable table, RowTrace trace, String label, boolean deletes) {
        UUID id() {
            return permit.entry().id();
        }
    }

    private final Erase.Spec spec;
    private final Erase tables;
    private final Gatekeeper gatekeeper;
    private final Derivatives derivatives;
    private final LanceCleanup cleanup;
    private final Claim claim;
    private final Execution execution;

    private final Set<UUID> path = new HashSet<>();
    private final Set<UUID> clones = new HashSet<>();
    private final List<Followed> followed = new ArrayList<>();
    private final SortedSet<String> blockers = new TreeSet<>();
    private final Counts removed = new Counts();
    private long uncommitted;

    /// Whether any version of the table that was named had the rows.
    private boolean found;

    /// What is left to do in each table once the readers of its expired versions have ended.
    private final List<Runnable> endings = new ArrayList<>();

    ErasureWalk(
            Erase.Spec spec,
            Erase tables,
            Gatekeeper gatekeeper,
            Derivatives derivatives,
            LanceCleanup cleanup,
            Claim claim,
            Execution execution) {
        this.spec = spec;
        this.tables = tables;
        this.gatekeeper = gatekeeper;
        this.derivatives = derivatives;
        this.cleanup = cleanup;
        this.claim = claim;
        this.execution = execution;
    }

    Report run(Permit permit) {
        Erasable table = tables.open(permit, spec, true, execution);
        RowTrace trace = RowTrace.byFilter(spec.secret(), table::history, execution);
        var first = new Stop(permit, table, trace, "", true);
        // What a refresh brings back is not erased.
        boolean isView =
                spec.branch() == null && derivatives.queryOf(first.id()).isPresent();
        if (isView && !spec.dryRun()) {
            var _ = refresh(first, claim.between(0, 0));
        }
        found = table.history().anyMatch(trace::touches);
        long rows = visit(first, claim);
        if (!spec.dryRun()) {
            claim.awaitEarlierWork(PATIENCE);
        }
        endings.forEach(Runnable::run);
        if (isView && rows > 0) {
            blockers.add("source of the view");
        }
        if (table instanceof LanceErasure lance) {
            cleanup.sources(permit).forEach((location, source) -> {
                if (source.filter(lent -> lent.commits().latest().isPresent()
                                && !lance.erasure(trace).isHeldBy(lent))
                        .isEmpty()) {
                    blockers.add("source " + location);
                }
            });
        }
        return new Report(rows, followed, blockers, uncommitted, removed.toMap());
    }

    /// Returns how many live rows it found.
    private long visit(Stop stop, Progress progress) {
        Erasable table = stop.table;
        path.add(stop.id());
        long rows = stop.trace.count(table.latest(), RowTrace.Marks::erased);
        boolean writes = stop.permit.action() == Action.WRITE;
        // A view that is behind may have an earlier copy of a row, which no trace can tell in every table.
        boolean holds = stop.label.isEmpty()
                || (writes
                        && isView(stop)
                        && table.history()
                                .anyMatch(version -> !version.parts(List.of()).isEmpty()))
                || table.holds(stop.trace);
        boolean erases = writes && holds && !spec.dryRun();
        if (holds && !stop.label.isEmpty()) {
            followed.add(new Followed(stop.permit.name().id(), rows));
        }

        Set<Long> tainted = erases ? table.history().map(StoredVersion::version).collect(Collectors.toSet()) : Set.of();
        boolean traced = erases ? delete(stop, progress) : isTraced(stop) || (spec.dryRun() && isView(stop));
        if (erases) {
            tables.noteErased(stop.permit, claim.job());
            progress.report(0.05);
            claim.awaitEarlierWork(PATIENCE);
        }
        Instant deleted = Instant.now();
        long step = derivatives.lastStep();
        if (erases) {
            table.rewrite(progress.between(0.05, 0.4));
            tainted.remove(table.latest().version());
        }

        follow(stop, progress.part(1, 2).part(0, 2));
        if (writes && !spec.dryRun()) {
            table.expire(progress, removed);
            progress.report(0.85);
        }
        if (!writes && holds) {
            blockers.add(stop.label + " (you may not write it)");
        } else if (!traced || (!stop.deletes && rows > 0 && !isView(stop))) {
            block(stop, "untraced rows");
        }
        endings.add(() -> attempt(stop.label, () -> {
            if (!spec.dryRun()) {
                finish(stop, deleted, tainted, step);
            }
            if (writes || !holds) {
                report(stop, deleted);
            }
            if (found && holds) {
                // Copies there cannot be told from the table's own rows. By now each statement that saw these is
                // listed.
                derivatives.writtenFrom(stop.id()).stream()
                        .filter(id -> !id.equals(claim.job().entryId()))
                        .forEach(id -> blockers.add("rows written to table " + nameOf(id)));
            }
        }));
        path.remove(stop.id());
        return rows;
    }

    /// @param tainted the versions from before the deletion
    /// @param step the last step of any lineage before the tables that were made from this one were listed
    private void finish(Stop stop, Instant deleted, Set<Long> tainted, long step) {
        if (stop.permit.action() == Action.WRITE) {
            stop.table.sweep(deleted, removed);
        }
        if (!Collections.disjoint(tainted, derivatives.takenSince(stop.id(), step))) {
            throw ErrorCode.CONFLICT.error("An earlier version was copied during the erasure; erase again");
        }
        derivatives.forgetErrors(stop.id());
    }

    /// Returns whether all the rows that are left are known to stay.
    private boolean delete(Stop stop, Progress progress) {
        if (stop.deletes) {
            stop.table.delete(stop.trace, progress);
            progress.report(0);
        }
        boolean follows = isView(stop) && !stop.label.isEmpty();
        return (follows && refresh(stop, progress.between(0, 0))) || isTraced(stop);
    }

    private static boolean isTraced(Stop stop) {
        return stop.trace.count(stop.table.latest(), RowTrace.Marks::unknown) == 0;
    }

    private boolean isView(Stop stop) {
        return derivatives.queryOf(stop.id()).isPresent();
    }

    private boolean refresh(Stop view, Progress progress) {
        return derivatives.refresh(view.id(), ((LanceErasure) view.table).dataset(), claim, progress, execution);
    }

    private void report(Stop stop, Instant deleted) {
        Set<String> releases = tables.releasesOf(stop.permit);
        for (String blocker : stop.table.blockers(stop.trace)) {
            String tag = blocker.replaceFirst("^tag ", "");
            block(stop, !tag.equals(blocker) && releases.contains(tag) ? "release " + tag : blocker);
        }
        if (derivatives
                .queryOf(stop.id())
                .filter(query -> Erasure.quotes(query, spec.secret()))
                .isPresent()) {
            block(stop, "query");
        }
        List<String> files = stop.table.uncommitted(deleted);
        uncommitted += files.size();
        files.stream().limit(MOST_FILES_NAMED).forEach(file -> block(stop, "uncommitted file " + file));
    }

    private void block(Stop stop, String blocker) {
        blockers.add(stop.label.isEmpty() ? blocker : blocker + " of " + stop.label);
    }

    private void follow(Stop from, Progress progress) {
        var source = new RowTrace.Source(from.trace, from.table::history);
        List<Derivations.Derivative> made = derivatives.of(from.id()).stream()
                // A view is of the main branch, which blocks an erasure in another for as long as it has the rows.
                .filter(each -> each.way() != Derivations.Way.REFRESH || !from.label.isEmpty() || spec.branch() == null)
                .filter(each -> !path.contains(each.id()))
                .toList();
        // A clone of a clone borrows from both.
        List<UUID> copies = from.table instanceof LanceErasure
                ? cleanup.clones(from.permit).keySet().stream()
                        .filter(id -> !path.contains(id) && clones.add(id))
                        .toList()
                : List.of();
        int count = made.size() + copies.size();
        int done = 0;
        for (Derivations.Derivative each : made) {
            String kind = switch (each.way()) {
                case REFRESH -> "view";
                case EXPORT -> "export";
                case CREATE, INDIRECT -> "table";
            };
            reach(
                    kind,
                    each.id(),
                    each.current(),
                    table -> RowTrace.following(each, table.latest(), source, derivatives, execution),
                    progress.part(done++, count));
        }
        for (UUID clone : copies) {
            reach("clone", clone, true, _ -> RowTrace.inClone(source, execution), progress.part(done++, count));
        }
    }

    /// Whether a table that the caller may not read holds the rows is not theirs to learn, so it always counts.
    private void reach(String kind, UUID id, boolean deletes, Function<Erasable, RowTrace> trace, Progress progress) {
        Caller caller = claim.job().caller();
        Optional<Permit> permit = gatekeeper
                .admitIfAllowed(caller, Action.WRITE, id)
                .or(() -> gatekeeper.admitIfAllowed(caller, Action.READ, id));
        if (permit.isEmpty()) {
            blockers.add(kind + " " + nameOf(id));
            return;
        }
        String label = kind + " " + permit.get().name();
        attempt(label, () -> {
            Erasable table = tables.open(permit.get(), spec, false, execution);
            visit(new Stop(permit.get(), table, trace.apply(table), label, deletes), progress);
        });
        path.remove(id);
    }

    /// A table as far as the caller may know it.
    private String nameOf(UUID id) {
        Caller caller = claim.job().caller();
        return gatekeeper
                .admitIfAllowed(caller, Action.READ, id)
                .map(table -> table.name().toString())
                .or(() -> gatekeeper
                        .admitParkedIfAllowed(caller, Action.DESCRIBE, id)
                        .map(dropped -> dropped.name() + " (dropped)"))
                .or(() -> Jobs.visible(gatekeeper, caller, id).map(name -> name + " (you may not read it)"))
                .orElse(id + " (hidden from you)");
    }

    /// A lasting failure in a table that was followed is a blocker, so that the others still have their turn. Its
    /// message is left out, since it may quote a value.
    private void attempt(String label, Runnable work) {
        try {
            work.run();
        } catch (MonodonException e) {
            execution.cancellation().checkNow();
            if (label.isEmpty() || Job.Failure.of(claim.job(), e).isTransient()) {
                throw e;
            }
            blockers.add(label + " (failed: " + e.code().name().toLowerCase(Locale.ROOT) + ")");
        }
    }
}
