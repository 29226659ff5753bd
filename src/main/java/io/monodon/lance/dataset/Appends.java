package io.monodon.lance.dataset;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.BatchStream;
import io.monodon.base.Cancellation;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.base.Started;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TransactionProto.Append;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.Manifest;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFiles;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Adds rows. Whichever append gets the table's turn commits all that are queued, and waits for no others. The small
/// ones among them share one data file, and the others write their files before they queue.
public final class Appends {
    /// Appends that queue while a file is written get another file in the same commit, up to this many in a row.
    private static final int ROUNDS = 4;

    private Appends() {}

    public static Written run(Dataset dataset, BatchStream upload, Execution execution) {
        try (HeldUpload rows = fit(dataset, upload, execution)) {
            Waiting ours = rows.holdAll()
                    ? new Waiting(rows, execution.cancellation())
                    : new Waiting(rows.write(dataset.files()), execution.cancellation());
            return new Written(commit(dataset, ours), ours.rowCount);
        }
    }

    public static StagedRows stage(Dataset dataset, BatchStream upload, Execution execution) {
        try (HeldUpload rows = fit(dataset, upload, execution)) {
            return rows.write(dataset.files());
        }
    }

    public static Snapshot commit(Dataset dataset, StagedRows rows) {
        return commit(dataset, new Waiting(rows, Cancellation.withoutDeadline()));
    }

    private static HeldUpload fit(Dataset dataset, BatchStream upload, Execution execution) {
        Snapshot read = dataset.latest();
        read.manifest().checkWritable();
        return new HeldUpload(read.manifest(), dataset.restrictionOf(read), upload, execution);
    }

    private static Snapshot commit(Dataset dataset, Waiting ours) {
        WriteQueue queue = dataset.queue();
        queue.appends().add(ours);
        if (takeTurn(queue, ours)) {
            try {
                if (!ours.outcome.isDone()) {
                    commitWaiting(dataset, queue);
                }
            } finally {
                queue.turn().unlock();
            }
        }
        // Whoever commits it may still be writing its file.
        var _ = ours.outcome.exceptionally(_ -> null).join();
        Supplier<Snapshot> outcome = () -> new Snapshot(dataset.files(), new Started<>(ours.outcome).join());
        return ours.staged == null ? outcome.get() : ours.staged.committing(dataset.files(), outcome);
    }

    /// An append whose time runs out leaves the queue and fails, unless another has begun to commit it.
    private static boolean takeTurn(WriteQueue queue, Waiting ours) {
        try {
            ours.cancellation.lock(queue.turn());
            return true;
        } catch (MonodonException e) {
            if (queue.appends().remove(ours)) {
                ours.outcome.completeExceptionally(e);
            }
            return false;
        }
    }

    private static void commitWaiting(Dataset dataset, WriteQueue queue) {
        var group = new ArrayList<Waiting>();
        try {
            for (int round = 0; round < ROUNDS && queue.appends().drainTo(group) > 0; round++) {
                // A refused append deletes its file, so one that shares a file can no longer be cancelled.
                group.stream()
                        .filter(waiting -> !waiting.isInSharedFile())
                        .forEach(waiting -> waiting.failOn(waiting.cancellation::checkNow));
                writeFiles(dataset.files(), group);
            }
            // No one caller's deadline may fail the others.
            Manifest made = dataset.change(Cancellation.withoutDeadline(), read -> plan(read, group))
                    .manifest();
            group.forEach(waiting -> waiting.outcome.complete(made));
        } catch (RuntimeException | Error e) {
            group.forEach(waiting -> waiting.outcome.completeExceptionally(e));
        }
    }

    private static void writeFiles(TableFiles files, List<Waiting> group) {
        for (Waiting waiting : group) {
            if (waiting.needsFile()) {
                write(
                        files,
                        group.stream()
                                .filter(other ->
                                        other.needsFile() && other.held().isLike(waiting.held()))
                                .toList());
            }
        }
    }

    /// A value that cannot be stored fails only its own append.
    private static void write(TableFiles files, List<Waiting> alike) {
        try {
            StagedRows shared = HeldUpload.writeTogether(
                    files, alike.stream().map(Waiting::held).toList());
            alike.forEach(waiting -> waiting.staged = shared);
        } catch (RuntimeException e) {
            if (alike.size() == 1) {
                alike.getFirst().outcome.completeExceptionally(e);
            } else {
                alike.forEach(waiting -> write(files, List.of(waiting)));
            }
        }
    }

    private static Optional<Change> plan(Snapshot read, List<Waiting> group) {
        var fragments = new LinkedHashSet<Fragment>();
        for (Waiting waiting : group) {
            StagedRows rows = waiting.staged;
            if (rows == null || waiting.outcome.isDone()) {
                continue;
            }
            waiting.failOn(() -> rows.onto(read, false).ifPresent(_ -> fragments.addAll(rows.fragments())));
        }
        return Change.of(Transaction.newBuilder().setAppend(Append.newBuilder().addAllFragments(fragments)))
                .filter(_ -> group.stream().anyMatch(waiting -> !waiting.outcome.isDone()));
    }

    /// Once it is in the queue, it changes only in the table's turn.
    static final class Waiting {
        private final long rowCount;
        private final Cancellation cancellation;
        private final @Nullable HeldUpload held;
        private final CompletableFuture<Manifest> outcome = new CompletableFuture<>();
        private @Nullable StagedRows staged;

        private Waiting(HeldUpload rows, Cancellation cancellation) {
            this.cancellation = cancellation;
            rowCount = rows.rowCount();
            held = rows;
        }

        private Waiting(StagedRows rows, Cancellation cancellation) {
            this.cancellation = cancellation;
            rowCount = rows.rowCount();
            held = null;
            staged = rows;
        }

        private void failOn(Runnable step) {
            try {
                step.run();
            } catch (MonodonException e) {
                outcome.completeExceptionally(e);
            }
        }

        private boolean isInSharedFile() {
            return held != null && staged != null;
        }

        private boolean needsFile() {
            return staged == null && !outcome.isDone();
        }

        private HeldUpload held() {
            return requireNonNull(held);
        }
    }
}
