package io.monodon.lance.table;

import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TableProto.StoredManifest;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.proto.TransactionProto.Update;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Hides the values of a [ComputedColumn] whose inputs a native client has changed, which it keeps as they were.
///
/// A version that such a client wrote is read as if its stale fragments had no file for the column, and lay in none
/// of its indexes. So they are null until a backfill, and the next commit of ours stores that for every reader.
public final class StaleValues {
    private final Manifest made;
    private final @Nullable Manifest before;
    private final Transaction transaction;

    private StaleValues(Manifest made, @Nullable Manifest before, Transaction transaction) {
        this.made = made;
        this.before = before;
        this.transaction = transaction;
    }

    /// Whether a version has computed columns, and a writer that does not keep them right.
    public static boolean mayLieIn(Manifest manifest) {
        return !manifest.stored().getWriter().getLibrary().equals(ManifestBuilder.LIBRARY)
                && !ComputedColumn.of(manifest.schema()).isEmpty();
    }

    /// A version without its stale values. It follows native versions back to one of ours, or as far as they are kept.
    ///
    /// @param known any version that has been through this already
    static Manifest hide(Manifest stored, @Nullable Manifest known, Versions versions) {
        if (!mayLieIn(stored)) {
            return stored;
        }
        var between = new ArrayDeque<Long>();
        Manifest before = stored;
        while (true) {
            long version = basisOf(before, versions);
            if (known != null && known.version() == version) {
                before = known;
                break;
            }
            before = versions.findAsStored(version).orElse(null);
            if (before == null || !mayLieIn(before)) {
                break;
            }
            between.push(version);
        }
        for (long version : between) {
            Manifest earlier = before;
            before = versions.findAsStored(version)
                    .map(next -> after(earlier, next, versions))
                    .orElse(earlier);
        }
        return after(before, stored, versions);
    }

    private static long basisOf(Manifest manifest, Versions versions) {
        return versions.transaction(manifest)
                .filter(Transaction::hasRestore)
                .map(restore -> restore.getRestore().getVersion())
                .filter(version -> version < manifest.version())
                .orElse(manifest.version() - 1);
    }

    private static Manifest after(@Nullable Manifest before, Manifest made, Versions versions) {
        Transaction transaction = versions.transaction(made).orElse(Transaction.getDefaultInstance());
        return transaction.hasOverwrite() ? made : new StaleValues(made, before, transaction).hidden();
    }

    private Manifest hidden() {
        StoredManifest.Builder manifest = made.stored().toBuilder();
        var indexes = new IndexUpkeep(made.indexes());
        for (ComputedColumn column : ComputedColumn.of(made.schema())) {
            Set<Integer> ids = column.ids();
            Set<String> spoiled = spoiledFiles(column);
            for (int i = 0; i < manifest.getFragmentsCount(); i++) {
                Fragment fragment = manifest.getFragments(i);
                List<String> files = pathsOf(fragment, ids);
                if (!Collections.disjoint(spoiled, files) || isStaleInPlace(fragment, files, column)) {
                    manifest.setFragments(i, TableFragment.without(fragment, ids));
                    indexes.uncover(fragment.getId(), ids);
                }
            }
        }
        var file = new ManifestFile(
                manifest.build(), indexes.segments(), made.file().transaction());
        return new Manifest(file, made.naming(), made.byteSize(), made);
    }

    /// The files of the fragments into which the transaction wrote or moved stale values.
    private Set<String> spoiledFiles(ComputedColumn column) {
        Set<Integer> inputs = column.inputIds();
        Update update = transaction.getUpdate();
        var fragments = new ArrayList<Fragment>();
        boolean carriesStale = update.getChangedList().stream().anyMatch(old -> wasHidden(old, column))
                || update.getRemovedIdsList().stream().anyMatch(id -> lackedValues(id, column));
        if (carriesStale
                || update.getChangedFieldsCount() == 0
                || !Collections.disjoint(update.getChangedFieldsList(), inputs)) {
            fragments.addAll(update.getAddedList());
        }
        if (!Collections.disjoint(update.getRewrittenFieldsList(), inputs)) {
            fragments.addAll(update.getChangedList());
        }
        transaction.getRewrite().getGroupsList().stream()
                .filter(group -> group.getOldFragmentsList().stream().anyMatch(old -> wasHidden(old, column)))
                .forEach(group -> fragments.addAll(group.getNewFragmentsList()));
        return fragments.stream()
                .flatMap(fragment -> pathsOf(fragment, column.ids()).stream())
                .collect(Collectors.toSet());
    }

    /// Whether a fragment that was there before has other inputs now, or still has values that were hidden.
    private boolean isStaleInPlace(Fragment fragment, List<String> files, ComputedColumn column) {
        TableFragment old = before == null ? null : before.findFragment(fragment.getId());
        return old != null
                && !files.isEmpty()
                && (wasHidden(fragment, column)
                        || !pathsOf(old.stored(), column.inputIds()).equals(pathsOf(fragment, column.inputIds())));
    }

    /// Whether the file in which a native client sees a fragment's values held none for us in the version before.
    private boolean wasHidden(Fragment seen, ComputedColumn column) {
        TableFragment old = before == null ? null : before.findFragment(seen.getId());
        List<String> files = pathsOf(seen, column.ids());
        return old != null
                && lackedValues(seen.getId(), column)
                && old.stored().getFilesList().stream().anyMatch(file -> files.contains(file.getPath()));
    }

    private boolean lackedValues(long fragmentId, ComputedColumn column) {
        TableFragment old = before == null ? null : before.findFragment(fragmentId);
        return old != null && pathsOf(old.stored(), column.ids()).isEmpty();
    }

    private static List<String> pathsOf(Fragment fragment, Set<Integer> fields) {
        return fragment.getFilesList().stream()
                .filter(file -> !Collections.disjoint(file.getFieldIdsList(), fields))
                .map(DataFile::getPath)
                .toList();
    }
}
