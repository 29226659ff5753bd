package io.monodon.lance.dataset;

import io.monodon.base.Execution;
import io.monodon.lance.batch.Batch;
import io.monodon.lance.batch.Batches;
import io.monodon.lance.batch.RowRanges;
import io.monodon.lance.file.ColumnReader;
import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.proto.TransactionProto.Rewrite;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.IndexUpkeep;
import io.monodon.lance.table.NewRows;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.ArrayList;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/// Merges runs of small fragments and drops deleted rows, a batch at a time. With stable row ids, rows keep their ids
/// and versions. Other writers are held up only for the commit.
public final class Compaction {
    /// A fragment is rewritten on its own once more than one row in this many is deleted.
    private static final int DELETED_ONE_IN = 10;
    private static final long BATCH_BYTES = 8 << 20;
    private static final int BATCH_ROWS = 65_536;

    private Compaction() {}

    public record Result(Snapshot snapshot, int fragmentsRemoved, int fragmentsAdded) {}

    /// Compacts toward fragments of `targetRows`. A run that another writer changes meanwhile is left for next time.
    public static Result run(Dataset dataset, int targetRows, Execution execution) {
        Snapshot read = dataset.latest();
        read.manifest().checkWritable();
        var groups = new ArrayList<Rewrite.Group>();
        try {
            plan(read, targetRows).forEach(run -> groups.add(rewrite(read, run, execution)));
        } catch (RuntimeException e) {
            groups.forEach(group -> FragmentWriter.discard(read.files(), group.getNewFragmentsList()));
            throw e;
        }
        Snapshot after = dataset.change(execution.cancellation(), latest -> {
            List<Rewrite.Group> stale = groups.stream()
                    .filter(group -> !stillApplies(group, read, latest))
                    .toList();
            groups.removeAll(stale);
            stale.forEach(group -> FragmentWriter.discard(read.files(), group.getNewFragmentsList()));
            return Change.of(Transaction.newBuilder()
                            .setRewrite(Rewrite.newBuilder().addAllGroups(groups)))
                    .filter(_ -> !groups.isEmpty());
        });
        return new Result(
                after,
                groups.stream().mapToInt(Rewrite.Group::getOldFragmentsCount).sum(),
                groups.stream().mapToInt(Rewrite.Group::getNewFragmentsCount).sum());
    }

    /// Neighbours are joined only when the same indexes cover them, so that the coverage can follow the rows.
    static List<List<TableFragment>> plan(Snapshot snapshot, int targetRows) {
        List<RoaringBitmap> coverage = snapshot.manifest().indexes().stream()
                .map(IndexUpkeep::coverage)
                .toList();
        var runs = new ArrayList<List<TableFragment>>();
        List<Boolean> runCoverage = null;
        long rows = 0;
        long bytes = 0;
        for (TableFragment fragment : snapshot.fragments()) {
            long size = fragment.stored().getFilesList().stream()
                    .mapToLong(DataFile::getSize)
                    .sum();
            if (!isHoled(fragment) && (fragment.liveRows() > targetRows / 2 || size > FragmentWriter.FULL_BYTES / 2)) {
                runCoverage = null;
                continue;
            }
            List<Boolean> covered = coverage.stream()
                    .map(index -> index.contains((int) fragment.id()))
                    .toList();
            rows += fragment.liveRows();
            bytes += size;
            if (!covered.equals(runCoverage) || rows > targetRows || bytes > FragmentWriter.FULL_BYTES) {
                runs.add(new ArrayList<>());
                runCoverage = covered;
                rows = fragment.liveRows();
                bytes = size;
            }
            runs.getLast().add(fragment);
        }
        runs.removeIf(run -> run.size() == 1 && !isHoled(run.getFirst()));
        return runs;
    }

    private static boolean isHoled(TableFragment fragment) {
        return fragment.physicalRows() - fragment.liveRows() > fragment.physicalRows() / DELETED_ONE_IN;
    }

    private static Rewrite.Group rewrite(Snapshot snapshot, List<TableFragment> run, Execution execution) {
        try (var writer = new FragmentWriter(snapshot, execution.allocator())) {
            run.forEach(fragment -> copy(snapshot, fragment, writer, execution));
            return Rewrite.Group.newBuilder()
                    .addAllOldFragments(run.stream().map(TableFragment::stored).toList())
                    .addAllNewFragments(writer.finish())
                    .build();
        }
    }

    private static void copy(Snapshot snapshot, TableFragment fragment, FragmentWriter writer, Execution execution) {
        try (FragmentReader reader = snapshot.open(fragment)) {
            List<ColumnReader> columns =
                    snapshot.schema().fields().stream().map(reader::column).toList();
            long step = Math.clamp(
                    BATCH_BYTES
                            / Math.max(
                                    1,
                                    columns.stream()
                                            .mapToLong(ColumnReader::bytesPerRow)
                                            .sum()),
                    1,
                    BATCH_ROWS);
            for (long start = 0; start < fragment.physicalRows(); start += step) {
                execution.cancellation().check();
                RowRanges rows = snapshot.liveRows(fragment, start, Math.min(start + step, fragment.physicalRows()));
                try (Batch batch = Batches.build(
                        columns.size(),
                        rows.rowCount(),
                        column -> columns.get(column).read(rows, execution.allocator()))) {
                    writer.write(batch, fragment.lineage(rows));
                }
            }
        }
    }

    private static boolean stillApplies(Rewrite.Group group, Snapshot read, Snapshot latest) {
        return NewRows.fit(read.schema(), latest.schema())
                && group.getOldFragmentsList().stream().allMatch(old -> {
                    TableFragment now = latest.manifest().findFragment(old.getId());
                    return now != null && now.stored().equals(old);
                });
    }
}
