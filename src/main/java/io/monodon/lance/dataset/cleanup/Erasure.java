package io.monodon.lance.dataset.cleanup;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.Progress;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.compaction.Compaction;
import io.monodon.lance.dataset.edit.ChangedRows;
import io.monodon.lance.dataset.edit.Deletes;
import io.monodon.lance.dataset.indexing.IndexBuilders;
import io.monodon.lance.dataset.indexing.IndexCatchUp;
import io.monodon.lance.dataset.indexing.Indexes;
import io.monodon.lance.index.Segment;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.IndexUpkeep;
import io.monodon.lance.table.ManagedBlobs;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.Versions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Takes rows out of a branch's files, and finds the versions elsewhere that still hold them.
///
/// A delete comes first, and [#rewrite] once the work that began before it has ended, since a compaction or an index
/// build may be copying the rows. Then no file of the newest version holds them, and a [Cleanup] removes the others.
///
/// @param filter that of the table in which the erasure began
/// @param holdsRows whether a version's data files may hold the rows
public record Erasure(Dataset dataset, String filter, Predicate<Snapshot> holdsRows, Execution execution) {
    private static final int MOST_ROUNDS = 10;
    private static final Pattern LITERAL = Pattern.compile("'(?:[^']|'')++'|\\b\\d++\\b");

    /// Every version of every branch, which are read as they are needed.
    public static Stream<Snapshot> versions(Dataset table) {
        var inventory = new Inventory(table);
        return inventory.versions().stream().map(inventory::read);
    }

    /// Deletes the rows that the filter keeps. It may itself be what must go, so the version does not record it.
    public ChangedRows delete() {
        return Deletes.run(dataset, filter, "erased", execution);
    }

    /// Rewrites every fragment that has deleted rows or replaced values, since any may be an earlier copy of an erased
    /// row, and builds every index anew. So it does with those that have managed blobs, whose objects outlive a
    /// compaction by Lance.
    /// Returns a version that is clean, as all later ones are.
    public static Snapshot rewrite(Dataset dataset, Progress progress, Execution execution) {
        Snapshot read = dataset.latest(Long.MAX_VALUE);
        // A backfill replaces the nulls that a computed column was written with.
        long computed = ComputedColumn.of(read.schema()).stream()
                .flatMap(column -> column.field().flatten())
                .filter(field -> field.children().isEmpty())
                .count();
        Set<Long> tainted = read.fragments().stream()
                .filter(fragment -> fragment.stored().hasDeletions()
                        || replacedFields(fragment) > computed
                        || hasManagedBlobs(read, fragment))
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
            Compaction.plan(dataset, left, execution).run(execution, progress);
        }
        Indexes.names(dataset.latest()).forEach(name -> IndexCatchUp.retrain(dataset, name, execution, progress));
        return dataset.latest();
    }

    private static boolean hasManagedBlobs(Snapshot snapshot, TableFragment fragment) {
        return !ManagedBlobs.of(snapshot, fragment).isEmpty();
    }

    private static long replacedFields(TableFragment fragment) {
        return fragment.stored().getFilesList().stream()
                .flatMap(file -> file.getFieldIdsList().stream())
                .filter(id -> id == TableFragment.REPLACED_FIELD)
                .count();
    }

    /// What would keep the rows if this branch's history were expired: its tags, other branches and their tags, and
    /// indexes that the server cannot build.
    public SortedSet<String> blockers() {
        var inventory = new Inventory(dataset);
        Map<Inventory.Pinned, List<String>> pins = Inventory.pins(dataset);
        var blockers = new TreeSet<String>();
        for (Inventory.Version version : inventory.versions()) {
            var holders = new ArrayList<>(pins.getOrDefault(version.pin(), List.of()));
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
        return versions(other).anyMatch(this::holds);
    }

    /// Errs toward yes: an index or a managed blob's object may hold rows that have left its version, and a renamed
    /// column hides from the filter.
    private boolean holds(Snapshot snapshot) {
        return quotesFilter(snapshot)
                || Segment.all(snapshot).stream()
                        .anyMatch(segment ->
                                IndexUpkeep.coverage(segment.stored()).getCardinality()
                                        > segment.fragments().size())
                || snapshot.fragments().stream().anyMatch(fragment -> hasManagedBlobs(snapshot, fragment))
                || holdsRows.test(snapshot);
    }

    /// A version that a delete made keeps its predicate, which may name the very value to be erased.
    private boolean quotesFilter(Snapshot snapshot) {
        return new Versions(snapshot.files())
                .transaction(snapshot.manifest())
                .filter(transaction -> quotes(transaction, filter))
                .isPresent();
    }

    public static boolean quotes(Transaction transaction, String filter) {
        return !Collections.disjoint(literals(transaction.getDelete().getPredicate()), literals(filter));
    }

    /// Whether a definition has one of the filter's strings. Equal numbers are mostly chance.
    public static boolean quotes(String definition, String filter) {
        return literals(definition).stream()
                .anyMatch(literal -> literal.startsWith("'") && literals(filter).contains(literal));
    }

    private static Set<String> literals(String sql) {
        return LITERAL.matcher(sql).results().map(MatchResult::group).collect(Collectors.toSet());
    }
}
