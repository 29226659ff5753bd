package io.monodon.base;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.RootAllocator;

/// One total, of which a quarter is for caches and the rest for running work: its Arrow buffers, and the
/// processes that it starts.
public final class MemoryBudget implements AutoCloseable {
    /// What admission sets aside for a request, so that a crowd is refused rather than starved.
    private static final long RESERVATION = 1L << 20;

    private static final Duration TIGHT_SPELL = Duration.ofSeconds(1);

    private final long cacheBytes;
    private final BufferAllocator work;

    /// Of the requests that are running, oldest first.
    private final SequencedSet<Cancellation> running = new LinkedHashSet<>();

    private final Map<String, CallerMemory> callers = new HashMap<>();

    private volatile long childBytes;
    private final AtomicBoolean wasShort = new AtomicBoolean();
    private long tightUntil = System.nanoTime();

    public MemoryBudget(long totalBytes) {
        cacheBytes = totalBytes / 4;
        work = new RootAllocator(totalBytes - cacheBytes);
    }

    public long cacheBytes() {
        return cacheBytes;
    }

    public long workBytes() {
        return work.getLimit();
    }

    public long usedBytes() {
        return work.getAllocatedMemory() - childBytes;
    }

    public long childBytes() {
        return childBytes;
    }

    /// Counts what the server's child processes hold now, which is then not there for Arrow buffers. Returns how much
    /// is left for either, which is negative if they must give some back.
    public synchronized long countChildren(long bytes) {
        if (bytes > childBytes) {
            var _ = work.forceAllocate(bytes - childBytes);
        } else if (bytes < childBytes) {
            work.releaseBytes(childBytes - bytes);
        }
        childBytes = bytes;
        return work.getLimit() - work.getAllocatedMemory();
    }

    /// Whether work has run out of memory since this was last asked.
    public boolean takeShortage() {
        return wasShort.getAndSet(false);
    }

    /// Makes room on the heap: the newer half of the running requests stop, and for a moment none joins the others.
    public synchronized void shed() {
        tightUntil = System.nanoTime() + TIGHT_SPELL.toNanos();
        running.reversed().stream().limit(running.size() / 2).forEach(Cancellation::shed);
    }

    /// To be followed by [#leave], also if it fails.
    private synchronized Execution enter(String caller, Cancellation request) {
        CallerMemory memory = callers.computeIfAbsent(caller, _ -> new CallerMemory(work));
        memory.join();
        if (!running.isEmpty() && tightUntil - System.nanoTime() > 0) {
            throw overloaded();
        }
        try {
            var execution = new Execution(memory.open(RESERVATION), request);
            running.add(request);
            return execution;
        } catch (OutOfMemoryException _) {
            throw overloaded();
        }
    }

    private synchronized void leave(String caller, Cancellation request) {
        running.remove(request);
        callers.computeIfPresent(caller, (_, memory) -> memory.leave() ? null : memory);
    }

    static MonodonException overloaded() {
        return ErrorCode.OVERLOADED.error("The server's memory budget is in use; try again shortly");
    }

    /// Reserves a working set, or refuses at once. Admitted work never waits for memory: it spills or fails.
    public Execution admit(Cancellation cancellation) {
        try {
            return new Execution(work.newChildAllocator("execution", RESERVATION, work.getLimit()), cancellation);
        } catch (OutOfMemoryException _) {
            throw overloaded();
        }
    }

    /// Admits a request within its caller's part of the budget, runs it and frees its memory.
    public <T> T run(String caller, Cancellation cancellation, Function<Execution, T> work) {
        cancellation.chargeTo(new Payer(caller, null));
        try (Execution execution = enter(caller, cancellation)) {
            return work.apply(execution);
        } catch (OutOfMemoryException e) {
            throw explain(e);
        } finally {
            leave(caller, cancellation);
        }
    }

    /// The error for work that ran out of memory and has freed its own. Only if others hold much is a retry of use.
    public MonodonException explain(OutOfMemoryException failure) {
        wasShort.set(true);
        return work.getAllocatedMemory() > work.getLimit() / 8
                ? overloaded()
                : ErrorCode.LIMIT_EXCEEDED.error(
                        "The request needs more than its part of the server's " + (work.getLimit() >> 20)
                                + " MiB of working memory; send smaller batches, or raise MONODON_MEMORY",
                        failure);
    }

    @Override
    public void close() {
        work.close();
    }
}
