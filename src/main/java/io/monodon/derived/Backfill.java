package io.monodon.derived;

import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.lance.dataset.Change;
import io.monodon.lance.dataset.ComputedColumn;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Indexes;
import io.monodon.lance.proto.TransactionProto.ReplaceData;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.DataFileWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Fills the computed columns of a branch, and commits every few seconds. The table itself shows what is left to do,
/// so a run that is cut short loses only what it had not committed.
final class Backfill {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration COMMIT_INTERVAL = Duration.ofSeconds(2);

    /// Rows that move while they are filled, as in a compaction, take another round.
    private static final int MOST_ROUNDS = 5;

    /// @param rowsRemaining rows that kept moving, and are left to the next job
    record Result(long rowsAssigned, long rowsFailed, long rowsRemaining, long sourceVersion, long publishedVersion) {}

    /// @param base the fingerprint of the files that it was computed from
    private record Filled(TableFragment fragment, long base, FillTask.Result result) {}

    private final Dataset dataset;
    private final EmbeddingModels models;
    private final Set<Long> settled;
    private final Indexes.Watcher watcher;
    private final Execution execution;
    private final RowFailures failures = new RowFailures();
    private final List<Filled> pending = new ArrayList<>();
    private Snapshot current;
    private long assigned;
    private long moved;

    /// @param settled the fingerprints of the fragments that need no look, to which it adds
    Backfill(Dataset dataset, EmbeddingModels models, Set<Long> settled, Indexes.Watcher watcher, Execution execution) {
        this.dataset = dataset;
        this.models = models;
        this.settled = settled;
        this.watcher = watcher;
        this.execution = execution;
        current = dataset.latest(Long.MAX_VALUE);
    }

    /// A column that cannot be filled at all fails the run, after the others have had their turn.
    Result run() {
        long first = current.version();
        var problems = new ArrayList<MonodonException>();
        int round = 0;
        do {
            moved = 0;
            Snapshot start = current;
            var stale = new ForeignEdits(start);
            List<ComputedColumn> columns = ComputedColumn.of(start.schema());
            for (int i = 0; i < columns.size(); i++) {
                try {
                    fill(start, columns.get(i), stale, (double) i / columns.size(), 1.0 / columns.size());
                } catch (MonodonException e) {
                    execution.cancellation().checkNow();
                    problems.add(e);
                }
            }
        } while (moved > 0 && problems.isEmpty() && ++round < MOST_ROUNDS);
        if (!problems.isEmpty()) {
            throw problems.getFirst();
        }
        return new Result(assigned, failures.count(), moved, first, current.version());
    }

    boolean hasColumns() {
        return !ComputedColumn.of(current.schema()).isEmpty();
    }

    RowFailures failures() {
        return failures;
    }

    /// The fingerprints that are settled and still in the table.
    Set<Long> settled() {
        return ComputedColumn.of(current.schema()).stream()
                .flatMap(column -> current.fragments().stream().map(fragment -> fingerprint(fragment, column)))
                .filter(settled::contains)
                .collect(Collectors.toSet());
    }

    private void fill(Snapshot start, ComputedColumn column, ForeignEdits stale, double progress, double share) {
        long committed = System.nanoTime();
        double done = 0;
        try {
            for (TableFragment fragment : start.fragments()) {
                long base = fingerprint(fragment, column);
                for (int from = 0; from < fragment.physicalRows() && !settled.contains(base); ) {
                    if (!holds(current, fragment, column, base)) {
                        moved += fragment.liveRows();
                        break;
                    }
                    var task = new FillTask(
                            current.version(),
                            fragment.id(),
                            column.field().id(),
                            from,
                            stale.rowsOf(fragment),
                            PATIENCE);
                    FillTask.Result result = task.run(dataset, models, execution);
                    pending.add(new Filled(fragment, base, result));
                    from = result.next();
                    if (from < fragment.physicalRows() || System.nanoTime() - committed > COMMIT_INTERVAL.toNanos()) {
                        base = commit(column).getOrDefault(fragment.id(), base);
                        committed = System.nanoTime();
                    }
                    double reached = done + (double) fragment.liveRows() * from / fragment.physicalRows();
                    watcher.progress(progress + share * reached / Math.max(1, start.rowCount()));
                }
                done += fragment.liveRows();
            }
        } finally {
            commit(column);
        }
    }

    /// Commits the pending files whose fragments are as they were read, and returns their new fingerprints by id.
    private Map<Long, Long> commit(ComputedColumn column) {
        List<Filled> batch = List.copyOf(pending);
        pending.clear();
        var spoiled = new HashSet<Filled>();
        if (batch.stream().anyMatch(filled -> filled.result.file() != null)) {
            watcher.beforeCommit();
            current = dataset.change(execution.cancellation(), read -> {
                ReplaceData.Builder replace = ReplaceData.newBuilder();
                for (Filled filled : batch) {
                    if (!holds(read, filled.fragment, column, filled.base)) {
                        spoiled.add(filled);
                    }
                    if (filled.result.file() != null && !spoiled.contains(filled)) {
                        replace.addReplacementsBuilder()
                                .setFragmentId(filled.fragment.id())
                                .setFile(filled.result.file());
                    }
                }
                return Change.of(Transaction.newBuilder().setReplaceData(replace))
                        .filter(_ -> replace.getReplacementsCount() > 0);
            });
        }
        var fingerprints = new HashMap<Long, Long>();
        for (Filled filled : batch) {
            TableFragment now = current.manifest().findFragment(filled.fragment.id());
            if (now == null || spoiled.contains(filled)) {
                moved += filled.fragment.liveRows();
                Optional.ofNullable(filled.result.file())
                        .ifPresent(file -> DataFileWriter.discard(dataset.files(), file));
                continue;
            }
            assigned += filled.result.assigned();
            failures.addAll(filled.result.failures());
            fingerprints.put(now.id(), fingerprint(now, column));
            if (filled.result.next() == now.physicalRows()) {
                settled.add(fingerprint(now, column));
            }
        }
        return fingerprints;
    }

    private static boolean holds(Snapshot snapshot, TableFragment fragment, ComputedColumn column, long fingerprint) {
        TableFragment now = snapshot.manifest().findFragment(fragment.id());
        return now != null
                && fingerprint(now, column) == fingerprint
                && ComputedColumn.of(snapshot.schema()).stream()
                        .anyMatch(other -> other.field().id() == column.field().id()
                                && other.sql().equals(column.sql()));
    }

    private static long fingerprint(TableFragment fragment, ComputedColumn column) {
        return Fingerprints.ofColumns(
                fragment,
                Stream.concat(Stream.of(column.field()), column.inputs().stream())
                        .toList());
    }
}
