package io.monodon.lance.dataset;

import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.batch.BatchStream;
import io.monodon.lance.proto.TransactionProto.Append;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.Manifest;
import io.monodon.lance.table.NewRows;
import io.monodon.lance.table.Snapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/// Adds rows. Their files are written outside the table's queue, and the appends that then wait share one commit.
public final class Appends {
    /// A commit costs more than writing a few rows does, so it waits for appends that began less than this ago.
    private static final Duration PATIENCE = Duration.ofMillis(10);

    private Appends() {}

    public static Written run(Dataset dataset, BatchStream upload, Execution execution) {
        WriteQueue queue = dataset.queue();
        var arriving = new Arriving(System.nanoTime() + PATIENCE.toNanos(), new CountDownLatch(1));
        Waiting ours;
        queue.arriving().add(arriving);
        try {
            ours = join(dataset, queue, stage(dataset, upload, execution));
        } finally {
            queue.arriving().remove(arriving);
            arriving.arrived().countDown();
        }
        return new Written(commit(dataset, queue, ours), ours.rows.rowCount());
    }

    public static StagedRows stage(Dataset dataset, BatchStream upload, Execution execution) {
        Manifest read = dataset.latest().manifest();
        read.checkWritable();
        return StagedRows.write(
                dataset.files(),
                read.schema(),
                read.fileVersion(),
                ComputedValues.refuse(read.schema(), upload),
                execution);
    }

    public static Snapshot commit(Dataset dataset, StagedRows rows) {
        WriteQueue queue = dataset.queue();
        return commit(dataset, queue, join(dataset, queue, rows));
    }

    private static Waiting join(Dataset dataset, WriteQueue queue, StagedRows rows) {
        rows.checkPresent(dataset.files());
        var ours = new Waiting(rows);
        queue.appends().add(ours);
        return ours;
    }

    private static Snapshot commit(Dataset dataset, WriteQueue queue, Waiting ours) {
        queue.turn().lock();
        try {
            if (!ours.outcome.isDone()) {
                commitWaiting(dataset, queue);
            }
        } finally {
            queue.turn().unlock();
        }
        return ours.rows.committing(dataset.files(), () -> {
            if (ours.outcome.isCompletedExceptionally() && ours.outcome.exceptionNow() instanceof RuntimeException e) {
                throw e;
            }
            return new Snapshot(dataset.files(), ours.outcome.join());
        });
    }

    private static void commitWaiting(Dataset dataset, WriteQueue queue) {
        List.copyOf(queue.arriving()).forEach(Arriving::await);
        var group = new ArrayList<Waiting>();
        for (Waiting next = queue.appends().poll();
                next != null;
                next = queue.appends().poll()) {
            group.add(next);
        }
        try {
            // No one caller's deadline may fail the others.
            Manifest made = dataset.change(Cancellation.withoutDeadline(), read -> plan(read.manifest(), group))
                    .manifest();
            group.forEach(waiting -> waiting.outcome.complete(made));
        } catch (RuntimeException | Error e) {
            group.forEach(waiting -> waiting.outcome.completeExceptionally(e));
        }
    }

    private static Optional<Change> plan(Manifest table, List<Waiting> group) {
        Append.Builder append = Append.newBuilder();
        for (Waiting waiting : group) {
            if (waiting.rows.fileVersion() != table.fileVersion()
                    || !NewRows.fit(waiting.rows.schema(), table.schema())) {
                waiting.outcome.completeExceptionally(
                        ErrorCode.CONFLICT.error("The table's schema changed during the upload; no rows were added"));
            } else if (!waiting.outcome.isDone()) {
                append.addAllFragments(waiting.rows.fragments());
            }
        }
        return Change.of(Transaction.newBuilder().setAppend(append))
                .filter(_ -> group.stream().anyMatch(waiting -> !waiting.outcome.isDone()));
    }

    record Arriving(long deadline, CountDownLatch arrived) {
        void await() {
            try {
                var _ = arrived.await(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        }
    }

    static final class Waiting {
        private final StagedRows rows;
        private final CompletableFuture<Manifest> outcome = new CompletableFuture<>();

        private Waiting(StagedRows rows) {
            this.rows = rows;
        }
    }
}
