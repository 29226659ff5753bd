package io.monodon.sql.pool;

import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MemoryBudget;
import io.monodon.base.MonodonException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Lends worker processes to statements, and ends those that pass a limit or are cancelled.
public final class SqlWorkers implements AutoCloseable {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);
    private static final Duration LONGEST_IDLE = Duration.ofMinutes(10);
    private static final Duration WATCH_PERIOD = Duration.ofMillis(25);

    /// Idle workers only shrink, so without a statement they are measured once in so many periods.
    private static final int IDLE_PERIODS = 20;

    /// A worker's JVM, and what DuckDB holds without counting it.
    private static final long OVERHEAD_BYTES = 384 << 20;

    private record Use(String caller, Cancellation cancellation, AtomicReference<@Nullable WorkerProcess> worker) {}

    private record Idle(WorkerProcess worker, long since) {}

    private final StatementLimits limits;
    private final MemoryBudget budget;
    private final WorkerProgram program;
    private final SyntaxTrees trees = new SyntaxTrees();
    private final Lock lock = new ReentrantLock(true);
    private final Condition freed = lock.newCondition();
    private final List<Use> uses = new ArrayList<>();

    /// The one that was used last comes first.
    private final Deque<Idle> idle = new ArrayDeque<>();

    private boolean watching;

    /// Starts nothing until a statement comes.
    ///
    /// @param cache where DuckDB's library is unpacked
    public SqlWorkers(StatementLimits limits, MemoryBudget budget, Path cache) {
        this.budget = budget;
        this.limits = limits;
        program = new WorkerProgram(cache, limits);
    }

    public StatementLimits limits() {
        return limits;
    }

    /// Waits for a turn, and for a new worker if none is idle.
    public Lease lease(String caller, Execution execution) {
        var use = new Use(caller, execution.cancellation(), new AtomicReference<>());
        enter(use);
        try {
            WorkerProcess worker = use.worker.get();
            if (worker == null) {
                worker = new WorkerProcess(program.command());
                use.worker.set(worker);
            }
            return new Lease(caller, worker, trees, limits, execution, () -> leave(use));
        } catch (IOException e) {
            leave(use);
            throw ErrorCode.UNAVAILABLE.error("No worker process could be started; the server's log has the cause", e);
        } catch (RuntimeException e) {
            leave(use);
            throw e;
        }
    }

    private void enter(Use use) {
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        lock.lock();
        try {
            while (uses.size() == StatementLimits.AT_ONCE
                    || uses.stream()
                                    .filter(other -> other.caller.equals(use.caller))
                                    .count()
                            == StatementLimits.AT_ONCE - 1) {
                use.cancellation.checkNow();
                if (deadline - System.nanoTime() < 0) {
                    throw ErrorCode.OVERLOADED.error("Too many statements are running; try again shortly");
                }
                var _ = freed.awaitNanos(WATCH_PERIOD.multipliedBy(4).toNanos());
            }
            uses.add(use);
            idle.removeIf(each -> !each.worker.isUsable());
            use.worker.set(idle.isEmpty() ? null : idle.pop().worker);
            if (!watching) {
                watching = true;
                Thread.ofPlatform().name("sql-watch").daemon().start(this::watch);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ErrorCode.CANCELLED.error("The request was cancelled", e);
        } finally {
            lock.unlock();
        }
    }

    private void leave(Use use) {
        lock.lock();
        try {
            uses.remove(use);
            WorkerProcess worker = use.worker.get();
            if (worker != null && worker.isUsable()) {
                idle.push(new Idle(worker, System.nanoTime()));
            } else {
                // The next request may need the memory before the watch counts again.
                var _ = budget.countChildren(workers()
                        .filter(WorkerProcess::isUsable)
                        .mapToLong(WorkerProcess::residentBytes)
                        .sum());
            }
            freed.signalAll();
        } finally {
            lock.unlock();
        }
    }

    private void watch() {
        boolean again = true;
        for (long period = 0; again; period++) {
            LockSupport.parkNanos(WATCH_PERIOD.toNanos());
            lock.lock();
            try {
                uses.forEach(this::checkStatement);
                // A stopped statement whose client has stalled must not keep its turn.
                if (uses.removeIf(use -> Stream.ofNullable(use.worker.get()).anyMatch(worker -> !worker.isUsable()))) {
                    freed.signalAll();
                }
                if (!uses.isEmpty() || period % IDLE_PERIODS == 0) {
                    checkAll();
                }
                watching = again = !uses.isEmpty() || !idle.isEmpty() || budget.childBytes() > 0;
            } finally {
                lock.unlock();
            }
        }
    }

    private void checkStatement(Use use) {
        WorkerProcess worker = use.worker.get();
        if (worker == null) {
            return;
        }
        try {
            use.cancellation.checkNow();
            if (worker.residentBytes() > limits.statementBytes() / 4 * 5 + OVERHEAD_BYTES) {
                throw limits.outOfMemory();
            }
        } catch (MonodonException e) {
            worker.kill(e);
        }
    }

    /// Workers count against the server's budget. An idle one ends when half of that is in use or other work
    /// has run short, and the largest statement when all of it is, or all of SQL's part.
    private void checkAll() {
        if (budget.takeShortage()) {
            idle.forEach(each -> retire(each.worker));
            idle.clear();
        }
        List<WorkerProcess> all = workers().filter(WorkerProcess::isUsable).toList();
        long held = all.stream().mapToLong(WorkerProcess::residentBytes).sum();
        long left = budget.countChildren(held);
        boolean tooMuch = (held > 0 && left < 0)
                || (all.size() > 1 && held > limits.memoryBytes() / 4 * 5 + all.size() * OVERHEAD_BYTES / 2);
        if (!idle.isEmpty()) {
            if (tooMuch
                    || left < budget.workBytes() / 2
                    || System.nanoTime() - idle.getLast().since > LONGEST_IDLE.toNanos()) {
                retire(idle.removeLast().worker);
            }
        } else if (tooMuch) {
            Collections.max(all, Comparator.comparingLong(WorkerProcess::residentBytes))
                    .kill(
                            all.size() == 1 && budget.usedBytes() <= budget.workBytes() / 8
                                    ? ErrorCode.LIMIT_EXCEEDED.error(
                                            "The statement needs more than the server's %d MiB of working memory; make it smaller, or raise MONODON_MEMORY"
                                                    .formatted(budget.workBytes() >> 20))
                                    : ErrorCode.OVERLOADED.error("The memory for SQL is in use; try again shortly"));
        }
    }

    private Stream<WorkerProcess> workers() {
        return Stream.concat(
                idle.stream().map(Idle::worker), uses.stream().flatMap(use -> Stream.ofNullable(use.worker.get())));
    }

    private static void retire(WorkerProcess worker) {
        worker.kill(ErrorCode.UNAVAILABLE.error("The server is stopping"));
    }

    @Override
    public void close() {
        lock.lock();
        try {
            workers().forEach(SqlWorkers::retire);
            workers().forEach(WorkerProcess::awaitEnd);
            var _ = budget.countChildren(0);
        } finally {
            lock.unlock();
        }
    }
}
