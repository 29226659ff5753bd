package io.monodon.catalog.events;

import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jboss.logging.Logger;

/// Tells this replica's waiting readers when the log has grown, with one statement for all of them. It polls, since
/// `LISTEN` needs a session of its own, and `NOTIFY` makes all commits queue for one lock.
@Singleton
public final class EventWatch {
    private static final Logger LOG = Logger.getLogger(EventWatch.class);
    private static final Duration WHILE_WAITED_FOR = Duration.ofMillis(25);
    private static final Duration OTHERWISE = Duration.ofSeconds(1);

    private final EventLog log;
    private final Lock lock = new ReentrantLock();
    private final Condition grown = lock.newCondition();
    private final Condition wanted = lock.newCondition();
    private long last;
    private int waiting;
    private volatile boolean dismissing;
    private volatile boolean stopped;

    EventWatch(EventLog log) {
        this.log = log;
    }

    public void start() {
        Thread.ofVirtual().name("event-watch").start(this::run);
    }

    /// From now on no reader waits for more than a second, so that none holds up a shutdown.
    public void dismissReaders() {
        dismissing = true;
    }

    boolean isDismissing() {
        return dismissing;
    }

    public void stop() {
        stopped = true;
    }

    /// Returns whether the log has gone past a position in time.
    boolean awaitPast(long position, long nanos) throws InterruptedException {
        lock.lock();
        try {
            waiting++;
            wanted.signal();
            for (long left = nanos; last <= position && left > 0; ) {
                left = grown.awaitNanos(left);
            }
            return last > position;
        } finally {
            waiting--;
            lock.unlock();
        }
    }

    private void run() {
        try {
            while (!stopped) {
                look();
                Thread.sleep(WHILE_WAITED_FOR);
                awaitReader();
            }
        } catch (InterruptedException _) {
            stop();
        }
    }

    private void look() throws InterruptedException {
        try {
            announce(log.advance());
        } catch (RuntimeException | OutOfMemoryError e) {
            // Health reports a database that is away.
            LOG.debugf("Events cannot be numbered now: %s", e);
            Thread.sleep(OTHERWISE);
        }
    }

    private void announce(long position) {
        lock.lock();
        try {
            if (position != last) {
                last = position;
                grown.signalAll();
            }
        } finally {
            lock.unlock();
        }
    }

    private void awaitReader() throws InterruptedException {
        lock.lock();
        try {
            for (long left = OTHERWISE.toNanos(); waiting == 0 && left > 0; ) {
                left = wanted.awaitNanos(left);
            }
        } finally {
            lock.unlock();
        }
    }
}
