package io.monodon.derive.column;

import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.base.Progress;
import io.monodon.base.Rollback;
import io.monodon.derive.source.Fingerprints;
import io.monodon.lance.dataset.Change;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.proto.TransactionProto.ReplaceData;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.DataFileWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.model.RowFailure;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Fills the computed columns of a branch, and commits every few seconds. The table itself shows what is left to do,
/// so a run that is cut short loses only what it had not committed.
public final class Backfill {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration COMMIT_INTERVAL = Duration.ofSeconds(2);

    /// Rows that move while they are filled, as in a compaction, take another round.
    private static final int MOST_ROUNDS = 5;

    /// @param rowsRemaining rows that kept moving, and are left to the next job
    public record Result(
            long rowsAssigned, long rowsFailed, long rowsRemaining, long sourceVersion, long publishedVersion) {}

    /// The rows of a fragment that no task has reached.
    ///
    /// @param base the fingerprint of the files to compute them from
    private record Rest(TableFragment fragment, long base, int from) {
        double rows() {
            return fragment.liveRows() * (1 - (double) from / fragment.physicalRows());
        }
    }

    /// @param base the fingerprint of the files that it was computed from
    private record Filled(TableFragment fragment, long base, FillTask.Result result) {}

    private final Dataset dataset;
    private final TaskRunner<FillTask, FillTask.Result> runner;
    private final Set<Long> settled;
    private final Progress progress;
    private final Execution execution;
    private final RowFailures failures = new RowFailures();
    private final List<Filled> pending = new ArrayList<>();
    private Snapshot current;
    private long assigned;
    private long moved;

    /// @param settled the fingerprints of the fragments that need no look, to which it adds
    public Backfill(
            Dataset dataset,
            TaskRunner<FillTask, FillTask.Result> runner,
            Set<Long> settled,
            Progress progress,
            Execution execution) {
        this.dataset = dataset;
        this.runner = runner;
        this.settled = settled;
        this.progress = progress;
        this.execution = execution;
        current = dataset.latest(Long.MAX_VALUE);
    }

    /// A column that cannot be filled at all fails the run, after the others have had their turn.
    public Result run() {
        current = dataset.latest(current.version());
        long first = current.version();
        var problems = new ArrayList<MonodonException>();
        int round = 0;
        do {
            moved = 0;
            Snapshot start = current;

            List<ComputedColumn> columns = ComputedColumn.of(start.schema());
            for (int i = 0; i < columns.size(); i++) {
                try {
                    fill(start, columns.get(i), (double) i / columns.size(), 1.0 / columns.size());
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

    /// Whether it has to look at a fragment.
    public boolean needs(TableFragment fragment) {
        return ComputedColumn.of(current.schema()).stream()
                .anyMatch(column -> !settled.contains(fingerprint(fragment, column)));
    }

    public boolean hasColumns() {
        return !ComputedColumn.of(current.schema()).isEmpty();
    }

    public List<RowFailure> failures() {
        return failures.first();
    }

    /// The fingerprints that are settled and still in the table.
    public Set<Long> settled() {
        return ComputedColumn.of(current.schema()).stream()
                .flatMap(column -> current.fragments().stream().map(fragment -> fingerprint(fragment, column)))
                .filter(settled::contains)
                .collect(Collectors.toSet());
    }

    private void fill(Snapshot start, ComputedColumn column, double done, double share) {
        long committed = System.nanoTime();
        var waiting = start.fragments().stream()
                .filter(fragment -> fragment.physicalRows() > 0)
                .map(fragment -> new Rest(fragment, fingerprint(fragment, column), 0))
                .filter(rest -> !settled.contains(rest.base))
                .collect(Collectors.toCollection(ArrayDeque::new));
        double left = waiting.stream().mapToDouble(Rest::rows).sum();
        try {
            while (!waiting.isEmpty()) {
                List<Rest> wave = nextWave(waiting, column);
                List<Filled> unfinished = runWave(wave, column);
                left -= wave.stream().mapToDouble(Rest::rows).sum();
                if (!unfinished.isEmpty() || System.nanoTime() - committed > COMMIT_INTERVAL.toNanos()) {
                    Map<Long, Long> bases = commit(column);
                    committed = System.nanoTime();
                    // A fragment without a new base was spoiled, and waits for the next round.
                    for (Filled filled : unfinished) {
                        Long base = bases.get(filled.fragment.id());
                        if (base != null) {
                            waiting.addFirst(new Rest(filled.fragment, base, filled.result.next()));
                            left += waiting.getFirst().rows();
                        }
                    }
                }
                progress.report(done + share * (1 - left / Math.max(1, start.rowCount())));
            }
        } finally {
            commit(column);
        }
    }

    /// Takes as many fragments as the runner can fill at once, passing over those that have changed.
    private List<Rest> nextWave(Deque<Rest> waiting, ComputedColumn column) {
        var wave = new ArrayList<Rest>();
        for (int size = runner.size(); wave.size() < size && !waiting.isEmpty(); ) {
            Rest rest = waiting.removeFirst();
            if (holds(current, rest.fragment, column, rest.base)) {
                wave.add(rest);
            } else {
                moved += rest.fragment.liveRows();
            }
        }
        return wave;
    }

    /// Adds the results to those pending, and returns the ones that stopped short of their fragment's end.
    private List<Filled> runWave(List<Rest> wave, ComputedColumn column) {
        List<FillTask.Result> results = runner.run(
                wave.stream()
                        .map(rest -> new FillTask(
                                current.version(),
                                rest.fragment.id(),
                                column.field().id(),
                                rest.from,
                                PATIENCE))
                        .toList(),
                _ -> {});
        List<Filled> filled = IntStream.range(0, wave.size())
                .mapToObj(i -> new Filled(wave.get(i).fragment, wave.get(i).base, results.get(i)))
                .toList();
        pending.addAll(filled);
        return filled.stream()
                .filter(each -> each.result.next() < each.fragment.physicalRows())
                .toList();
    }

    /// Commits the pending files whose fragments are as they were read, and returns their new fingerprints by id.
    private Map<Long, Long> commit(ComputedColumn column) {
        List<Filled> batch = List.copyOf(pending);
        pending.clear();
        var spoiled = new HashSet<Filled>();
        if (batch.stream().anyMatch(filled -> filled.result.file() != null)) {
            current = Rollback.committing(() -> replace(batch, column, spoiled), () -> batch.forEach(this::discard));
        }
        var fingerprints = new HashMap<Long, Long>();
        for (Filled filled : batch) {
            TableFragment now = current.manifest().findFragment(filled.fragment.id());
            if (now == null || spoiled.contains(filled)) {
                moved += filled.fragment.liveRows();
                discard(filled);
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

    /// Adds those to `spoiled` whose fragments have changed.
    private Snapshot replace(List<Filled> batch, ComputedColumn column, Set<Filled> spoiled) {
        progress.beforeCommit();
        return dataset.change(execution.cancellation(), read -> {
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

    private void discard(Filled filled) {
        Optional.ofNullable(filled.result.file()).ifPresent(file -> DataFileWriter.discard(dataset.files(), file));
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
