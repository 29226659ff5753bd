package io.monodon.lance.table.commit;

import io.monodon.base.ErrorCode;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TransactionProto.Project;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.Conflicts;
import io.monodon.lance.table.DeletionFiles;
import io.monodon.lance.table.Manifest;
import io.monodon.lance.table.NewRows;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.Versions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.roaringbitmap.RoaringBitmap;

/// Carries a transaction from the version that it read to a newer one.
record Rebase(Snapshot from, Snapshot onto) {
    /// The transaction as it applies to `onto`, or empty when the operation must be redone there.
    static Optional<Transaction> of(Transaction ours, boolean keyed, Snapshot from, Snapshot onto) {
        var versions = new Versions(from.files());
        boolean redo = false;
        for (long version = from.version() + 1; version <= onto.version(); version++) {
            Optional<Manifest> manifest =
                    version == onto.version() ? Optional.of(onto.manifest()) : versions.find(version);
            Transaction theirs = manifest.flatMap(versions::transaction).orElse(Transaction.getDefaultInstance());
            Conflicts.Verdict verdict = Conflicts.judge(ours, keyed, theirs);
            if (verdict == Conflicts.Verdict.FAIL) {
                throw ErrorCode.CONFLICT.error(
                        "This %s conflicts with the %s that made version %d meanwhile; nothing was changed"
                                .formatted(kind(ours), kind(theirs), version));
            }
            redo |= verdict == Conflicts.Verdict.REDO;
        }
        return redo ? Optional.empty() : new Rebase(from, onto).carry(ours);
    }

    private static String kind(Transaction transaction) {
        return transaction.getOperationCase().name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private Optional<Transaction> carry(Transaction ours) {
        Transaction.Builder moved = ours.toBuilder();
        var changed = new ArrayList<Fragment>();
        var removed = new ArrayList<Long>();
        if (ours.hasDelete()) {
            if (!mergeDeletions(
                    ours.getDelete().getChangedList(), ours.getDelete().getRemovedIdsList(), changed, removed)) {
                return Optional.empty();
            }
            moved.getDeleteBuilder()
                    .clearChanged()
                    .addAllChanged(changed)
                    .clearRemovedIds()
                    .addAllRemovedIds(removed);
        } else if (ours.hasUpdate()) {
            if (!mergeDeletions(
                    ours.getUpdate().getChangedList(), ours.getUpdate().getRemovedIdsList(), changed, removed)) {
                return Optional.empty();
            }
            moved.getUpdateBuilder()
                    .clearChanged()
                    .addAllChanged(changed)
                    .clearRemovedIds()
                    .addAllRemovedIds(removed);
        } else if (ours.hasAppend() && !NewRows.fit(from.schema(), onto.schema())) {
            return Optional.empty();
        } else if (ours.hasProject()
                && forbidsNulls(ours.getProject())
                && !from.fragments().equals(onto.fragments())) {
            // The rows that came meanwhile were not checked for nulls.
            return Optional.empty();
        }
        return Optional.of(moved.build());
    }

    private boolean forbidsNulls(Project project) {
        Set<Integer> nullable = from.schema()
                .flatten()
                .filter(LanceField::nullable)
                .map(LanceField::id)
                .collect(Collectors.toSet());
        return project.getFieldsList().stream()
                .anyMatch(field -> !field.getNullable() && nullable.contains(field.getId()));
    }

    /// Joins our deletions with theirs, unless both touched one row or either changed the fragment's files.
    private boolean mergeDeletions(
            List<Fragment> ourChanged, List<Long> ourRemoved, List<Fragment> changed, List<Long> removed) {
        for (long id : ourRemoved) {
            // We dropped every row that we saw there, so any change of theirs touched one of ours.
            if (!storedIn(from, id).equals(storedIn(onto, id))) {
                return false;
            }
            removed.add(id);
        }
        for (Fragment ours : ourChanged) {
            Fragment read = storedIn(from, ours.getId()).orElseThrow();
            Fragment theirs = storedIn(onto, ours.getId()).orElse(null);
            if (read.equals(theirs)) {
                changed.add(ours);
                continue;
            }
            if (theirs == null
                    || !theirs.getFilesList().equals(read.getFilesList())
                    || !ours.getFilesList().equals(read.getFilesList())) {
                return false;
            }
            RoaringBitmap ourRows =
                    RoaringBitmap.andNot(DeletionFiles.read(from, ours), DeletionFiles.read(from, read));
            RoaringBitmap theirRows = DeletionFiles.read(onto, theirs);
            if (RoaringBitmap.intersects(ourRows, theirRows)) {
                return false;
            }
            ourRows.or(theirRows);
            if (ourRows.getLongCardinality() == theirs.getPhysicalRows()) {
                removed.add(theirs.getId());
            } else {
                changed.add(DeletionFiles.write(onto, theirs, ourRows));
            }
        }
        return true;
    }

    private static Optional<Fragment> storedIn(Snapshot snapshot, long id) {
        return Optional.ofNullable(snapshot.manifest().findFragment(id)).map(TableFragment::stored);
    }
}
