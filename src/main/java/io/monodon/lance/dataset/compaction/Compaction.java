package io.monodon.lance.dataset.compaction;

import io.monodon.arrow.RowRanges;
import io.monodon.base.Cancellation;
import io.monodon.base.Execution;
import io.monodon.base.Progress;
import io.monodon.base.Rollback;
import io.monodon.lance.dataset.Change;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Fragments;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TransactionProto.ReserveFragments;
import io.monodon.lance.proto.TransactionProto.Rewrite;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.DeletionFiles;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.NewRows;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.roaringbitmap.RoaringBitmap;

/// Merges small fragments and drops deleted rows: a plan, independent tasks, and one commit of their output. With
/// stable row ids, rows keep their ids and versions. Other writers are held up only for the commits.
///
/// Planning reserves the new fragments' ids, in a version of its own. Rows that are appended meanwhile therefore still
/// follow the merged ones, and rows that are deleted meanwhile can be deleted in their new place.
public record Compaction(Dataset dataset, Snapshot read, List<CompactionTask> tasks) {
    public record Result(Snapshot snapshot, int fragmentsRemoved, int fragmentsAdded) {}

    /// Merges all that can be, toward fragments of `targetRows`.
    public static Result run(Dataset dataset, int targetRows, Execution execution) {
        return plan(dataset, new CompactionPlan(targetRows, CompactionPlan.Effort.FULL), execution)
                .run(execution, Progress.NONE);
    }

    public static Compaction plan(Dataset dataset, CompactionPlan plan, Execution execution) {
        return plan(dataset, plan::groups, plan.shape(), execution);
    }

    /// Makes a task of each group that `choose` picks from the newest version.
    public static Compaction plan(
            Dataset dataset, Function<Snapshot, List<List<TableFragment>>> choose, Execution execution) {
        return plan(
                dataset,
                choose,
                new CompactionPlan(FragmentWriter.FULL_ROWS, CompactionPlan.Effort.FULL).shape(),
                execution);
    }

    private static Compaction plan(
            Dataset dataset,
            Function<Snapshot, List<List<TableFragment>>> choose,
            CompactionPlan.Shape shape,
            Execution execution) {
        Snapshot[] seen = {dataset.latest()};
        if (choose.apply(seen[0]).isEmpty()) {
            return new Compaction(dataset, seen[0], List.of());
        }
        var groups = new ArrayList<List<TableFragment>>();
        ToIntFunction<List<TableFragment>> idsFor = group -> idsFor(seen[0], group, shape);
        Snapshot reserved = dataset.change(execution.cancellation(), latest -> {
            seen[0] = latest;
            groups.clear();
            groups.addAll(choose.apply(latest));
            var reserve = ReserveFragments.newBuilder()
                    .setCount(groups.stream().mapToInt(idsFor).sum());
            return Change.of(Transaction.newBuilder().setReserveFragments(reserve))
                    .filter(_ -> !groups.isEmpty());
        });
        long id = Integer.toUnsignedLong(reserved.manifest().stored().getMaxFragmentId())
                + 1
                - groups.stream().mapToInt(idsFor).sum();
        var tasks = new ArrayList<CompactionTask>();
        for (List<TableFragment> group : groups) {
            int count = idsFor.applyAsInt(group);
            tasks.add(new CompactionTask(
                    seen[0].version(), group.stream().map(TableFragment::id).toList(), shape, id, count));
            id += count;
        }
        return new Compaction(dataset, seen[0], tasks);
    }

    /// The most fragments that a group can become.
    private static int idsFor(Snapshot read, List<TableFragment> group, CompactionPlan.Shape shape) {
        long live = Fragments.liveRows(group);
        long rows = read.manifest().stableRowIds() ? RowLayout.mostRows(read, group) : live;
        int each = rows > live ? Math.min(shape.targetRows(), RowLayout.ROWS_WITH_BLANKS) : shape.targetRows();
        return Math.toIntExact(1
                + rows / each
                + Fragments.sum(group, fragment -> Fragments.bytes(read, fragment)) / (FragmentWriter.FULL_BYTES / 2));
    }

    public List<TableFragment> inputs() {
        return tasks.stream().flatMap(task -> task.inputs(read).stream()).toList();
    }

    /// Runs the tasks here, one after another, and commits them.
    public Result run(Execution execution, Progress progress) {
        double rows = (double) Fragments.liveRows(inputs());
        var copied = new AtomicLong();
        var outputs = new ArrayList<List<Fragment>>();
        try (var rollback =
                new Rollback(() -> outputs.forEach(output -> FragmentWriter.discard(read.files(), output)))) {
            for (CompactionTask task : tasks) {
                outputs.add(
                        task.run(read, execution, more -> progress.report(copied.addAndGet(more) / Math.max(1, rows))));
            }
            if (!tasks.isEmpty()) {
                progress.beforeCommit();
            }
            return rollback.commit(() -> commit(outputs, execution.cancellation()));
        }
    }

    /// Commits the output of each task. That of a task whose rows another writer has rewritten is thrown away.
    public Result commit(List<List<Fragment>> outputs, Cancellation cancellation) {
        if (tasks.isEmpty()) {
            return new Result(read, 0, 0);
        }
        List<RowLayout> layouts = tasks.stream().map(task -> task.layout(read)).toList();
        var groups = new TreeMap<Integer, Rewrite.Group>();
        var stale = new HashSet<Integer>();
        Snapshot after = dataset.change(cancellation, latest -> {
            groups.clear();
            for (int i = 0; i < tasks.size(); i++) {
                Optional<Rewrite.Group> group = stale.contains(i)
                        ? Optional.empty()
                        : carry(tasks.get(i), layouts.get(i), outputs.get(i), latest);
                if (group.isPresent()) {
                    groups.put(i, group.get());
                } else {
                    stale.add(i);
                }
            }
            return Change.of(Transaction.newBuilder()
                            .setRewrite(Rewrite.newBuilder().addAllGroups(groups.values())))
                    .filter(_ -> !groups.isEmpty());
        });
        stale.forEach(i -> FragmentWriter.discard(read.files(), outputs.get(i)));
        return new Result(
                after,
                groups.values().stream()
                        .mapToInt(Rewrite.Group::getOldFragmentsCount)
                        .sum(),
                groups.values().stream()
                        .mapToInt(Rewrite.Group::getNewFragmentsCount)
                        .sum());
    }

    /// A task's output as it applies to a later version, with its blank rows, and those that have gone since, deleted.
    private Optional<Rewrite.Group> carry(
            CompactionTask task, RowLayout layout, List<Fragment> output, Snapshot latest) {
        var group = Rewrite.Group.newBuilder();
        RoaringBitmap numbers =
                RoaringBitmap.andNot(layout.rows(), layout.order().live());
        List<TableFragment> inputs = task.inputs(read);
        for (int i = 0; i < inputs.size(); i++) {
            TableFragment old = inputs.get(i);
            TableFragment now = latest.manifest().findFragment(old.id());
            RoaringBitmap dropped = read.deletions(old);
            RoaringBitmap deleted = RoaringBitmap.bitmapOfRange(0, old.physicalRows());
            if (now != null) {
                deleted = latest.deletions(now);
                if (!now.stored().getFilesList().equals(old.stored().getFilesList()) || !deleted.contains(dropped)) {
                    return Optional.empty();
                }
                group.addOldFragments(now.stored());
            }
            var since = new RowRanges.Builder();
            RoaringBitmap.andNot(deleted, dropped).forEach((int offset) -> since.add(offset));
            numbers.add(layout.order().numbers(i, since.build()));
        }
        if (group.getOldFragmentsCount() == 0 || !NewRows.fit(read.schema(), latest.schema())) {
            return Optional.empty();
        }
        if (output.stream().mapToLong(Fragment::getPhysicalRows).sum()
                != layout.rows().getLongCardinality()) {
            throw new IllegalStateException("A compaction task wrote other rows than were planned");
        }
        RoaringBitmap gone = layout.placesOf(numbers);
        long start = 0;
        for (Fragment written : output) {
            RoaringBitmap deleted =
                    RoaringBitmap.addOffset(gone.selectRange(start, start + written.getPhysicalRows()), -start);
            boolean reserved = written.getId() != 0
                    && latest.manifest().findFragment(written.getId()) == null
                    && written.getId()
                            <= Integer.toUnsignedLong(latest.manifest().stored().getMaxFragmentId());
            if (deleted.isEmpty()) {
                group.addNewFragments(
                        reserved ? written : written.toBuilder().clearId().build());
            } else if (!reserved) {
                // A deletion file is named after its fragment's id.
                return Optional.empty();
            } else if (deleted.getLongCardinality() < written.getPhysicalRows()) {
                group.addNewFragments(DeletionFiles.write(latest, written, deleted));
            }
            start += written.getPhysicalRows();
        }
        return Optional.of(group.build());
    }
}
