package io.monodon.lance.dataset;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.index.IndexBuilders;
import io.monodon.lance.index.Segment;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.SystemColumns;
import io.monodon.lance.table.IndexUpkeep;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.Versions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Takes rows out of a branch's files, and finds the versions elsewhere that still hold them.
///
/// [#delete] comes first, and [#rewrite] once the work that began before it has ended, since a compaction or an index
/// build may be copying the rows. Then no file of the newest version holds them, and a [Cleanup] removes the others.
public final class Erasure {
    private static final int MOST_ROUNDS = 10;
    private static final Pattern LITERAL = Pattern.compile("'(?:[^']|'')++'|\\b\\d++\\b");

    private final Dataset dataset;
    private final String filter;
    private final Execution execution;
    private final Map<Object, Boolean> holding = new HashMap<>();

    public Erasure(Dataset dataset, String filter, Execution execution) {
        this.dataset = dataset;
        this.filter = filter;
        this.execution = execution;
    }

    /// Fails if the filter cannot be applied to this version. It reads no rows.
    public static void check(Snapshot snapshot, String filter) {
        var _ = Sql.filter(filter, SystemColumns.with(snapshot.describingBlobs()));
    }

    /// Deletes the rows. The filter may itself be what must go, so the version does not record it.
    public ChangedRows delete() {
        return Deletes.run(dataset, filter, "erased", execution);
    }

    /// Rewrites every fragment that has deleted rows, since any may be an earlier copy of an erased one, and builds
    /// every index anew. Returns a version that is clean, as all later ones are.
    public Snapshot rewrite(Indexes.Watcher watcher) {
        Set<Long> tainted = dataset.latest(Long.MAX_VALUE).fragments().stream()
                .filter(fragment -> fragment.stored().hasDeletions())
                .map(TableFragment::id)
                .collect(Collectors.toSet());
        Function<Snapshot, List<List<TableFragment>>> left = snapshot -> snapshot.fragments().stream()
                .filter(fragment -> tainted.contains(fragment.id()))
                .map(List::of)
                .toList();
        for (int round = 0; !left.apply(dataset.latest()).isEmpty(); round++) {
            if (round == MOST_ROUNDS) {
                throw ErrorCode.CONFLICT.error("Other writers keep changing the fragments that hold erased rows");
            }
            Compaction.plan(dataset, left, execution).run(execution, watcher);
        }
        Indexes.names(dataset.latest()).forEach(name -> IndexCatchUp.retrain(dataset, name, execution, watcher));
        return dataset.latest();
    }

    /// What would keep the rows if this branch's history were expired: its tags, other branches and their tags, and
    /// indexes that the server cannot build.
    public SortedSet<String> blockers() {
        var inventory = new Inventory(dataset);
        Map<Inventory.Pinned, List<String>> pins = inventory.pins();
        var blockers = new TreeSet<String>();
        for (Inventory.Version version : inventory.versions()) {
            var holders = new ArrayList<>(
                    pins.getOrDefault(new Inventory.Pinned(version.branch(), version.number()), List.of()));
            if (!Objects.equals(version.branch(), dataset.files().branch())) {
                holders.add("branch " + Objects.requireNonNullElse(version.branch(), "main"));
            } else if (version.number() == 0) {
                holders.add("detached version " + version.file().path());
            }
            if (!blockers.containsAll(holders) && holds(inventory.read(version))) {
                blockers.addAll(holders);
            }
        }
        Segment.all(dataset.latest()).stream()
                .filter(segment -> IndexBuilders.recover(segment).isEmpty())
                .forEach(segment -> blockers.add("index " + segment.name()));
        return blockers;
    }

    /// Whether any version of another table, such as a clone, holds the rows.
    public boolean isHeldBy(Dataset other) {
        var inventory = new Inventory(other);
        return inventory.versions().stream().anyMatch(version -> holds(inventory.read(version)));
    }

    /// Errs toward yes: an index may hold rows that have left its version, and a renamed column hides from the filter.
    private boolean holds(Snapshot snapshot) {
        return quotesFilter(snapshot)
                || Segment.all(snapshot).stream()
                        .anyMatch(segment ->
                                IndexUpkeep.coverage(segment.stored()).getCardinality()
                                        > segment.fragments().size())
                || snapshot.fragments().stream()
                        .anyMatch(fragment -> holding.computeIfAbsent(
                                List.of(
                                        snapshot.manifest().stored().getFieldsList(),
                                        fragment.stored().getFilesList()),
                                _ -> holds(snapshot, fragment)));
    }

    /// A version that a delete made keeps its predicate, which may name the very value to be erased.
    private boolean quotesFilter(Snapshot snapshot) {
        return new Versions(snapshot.files())
                .transaction(snapshot.manifest())
                .filter(transaction ->
                        !Collections.disjoint(literals(transaction.getDelete().getPredicate()), literals(filter)))
                .isPresent();
    }

    private static Set<String> literals(String sql) {
        return LITERAL.matcher(sql).results().map(MatchResult::group).collect(Collectors.toSet());
    }

    private boolean holds(Snapshot snapshot, TableFragment fragment) {
        try {
            return Queries.count(
                            new Snapshot(snapshot.files(), snapshot.manifest().undeleted(fragment)), filter, execution)
                    > 0;
        } catch (MonodonException e) {
            if (e.code() != ErrorCode.COLUMN_NOT_FOUND && e.code() != ErrorCode.INVALID_INPUT) {
                throw e;
            }
            return true;
        }
    }
}
