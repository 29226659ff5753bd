package io.monodon.base;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// How one request uses the cores: whether it is computing just now, and whether it should leave some to others.
public final class CoreUse {
    /// What a caller that gives way may use. The rest are then free for the others.
    public static final int SHARE = Math.max(1, Workers.COUNT - Math.ceilDiv(Workers.COUNT, 4));

    private static final ThreadLocal<@Nullable CoreUse> CURRENT = new ThreadLocal<>();

    private final BooleanSupplier givesWay;
    private final Thread thread = Thread.currentThread();
    private final AtomicInteger elsewhere = new AtomicInteger();
    private volatile boolean syncing;

    private CoreUse(BooleanSupplier givesWay) {
        this.givesWay = givesWay;
    }

    /// Binds this thread to its request for good, so it must serve no other.
    public static CoreUse begin(BooleanSupplier givesWay) {
        var use = new CoreUse(givesWay);
        CURRENT.set(use);
        return use;
    }

    /// False while it waits for its client, the disk, the database, a lock or a service.
    public boolean isComputing() {
        return elsewhere.get() > 0 || (!syncing && thread.getState() == Thread.State.RUNNABLE);
    }

    /// Whether the request that this thread works for should keep to its [#SHARE].
    public static boolean givesWay() {
        CoreUse use = CURRENT.get();
        return use != null && use.givesWay.getAsBoolean();
    }

    /// Runs work in which this thread waits while others compute for its request.
    public static void computing(Runnable work) {
        CoreUse use = CURRENT.get();
        if (use == null) {
            work.run();
            return;
        }
        use.elsewhere.incrementAndGet();
        try {
            work.run();
        } finally {
            use.elsewhere.decrementAndGet();
        }
    }

    /// Syncs a file. A thread that waits for the disk looks as if it were running.
    public static void sync(FileChannel file, boolean withMetadata) throws IOException {
        CoreUse use = CURRENT.get();
        if (use == null || !use.thread.equals(Thread.currentThread())) {
            file.force(withMetadata);
            return;
        }
        use.syncing = true;
        try {
            file.force(withMetadata);
        } finally {
            use.syncing = false;
        }
    }

    /// Threads that work for the same request as this one.
    public static Executor inheriting(Executor threads) {
        CoreUse use = CURRENT.get();
        return use == null
                ? threads
                : work -> threads.execute(() -> {
                    CoreUse before = CURRENT.get();
                    CURRENT.set(use);
                    try {
                        work.run();
                    } finally {
                        CURRENT.set(before);
                    }
                });
    }
}
