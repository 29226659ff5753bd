package io.monodon.sql.pool;

import io.monodon.base.CoreUse;
import io.monodon.base.Execution;
import io.monodon.sql.wire.Call;
import io.monodon.sql.wire.Failure;
import io.monodon.sql.wire.Frame;
import io.monodon.sql.wire.Link;
import io.monodon.sql.wire.Scan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// One query on a worker, as the threads that answer its requests see it.
final class Run {
    private final long number;
    private final Inputs inputs;
    private final Execution execution;

    /// Its parties are the query itself, and each thread that is answering.
    private final Phaser answering = new Phaser(1);

    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
    private final Executor forRequest = CoreUse.inheriting(Runnable::run);
    private volatile boolean over;

    Run(long number, Inputs inputs, Execution statement) {
        this.number = number;
        this.inputs = inputs;
        execution =
                new Execution(statement.allocator(), statement.cancellation().within(null));
    }

    /// Throws only if the link is of no more use.
    void answer(Record request, Link link) {
        answering.register();
        try {
            switch (request) {
                case Scan scan
                when scan.run() == number && !over -> forRequest.execute(() -> inputs.answer(scan, link, execution));
                case Call call
                when call.run() == number && !over -> forRequest.execute(() -> inputs.answer(call, link, execution));
                default -> throw new UncheckedIOException(new IOException("The query is over"));
            }
            link.send(Frame.END);
        } catch (RuntimeException e) {
            if (over || !link.isOpen()) {
                throw new UncheckedIOException(new IOException(e));
            }
            failure.compareAndSet(null, e);
            link.sendMessage(Frame.FAILURE, new Failure("", "The server could not give the rows", -1));
        } finally {
            answering.arriveAndDeregister();
        }
    }

    /// What went wrong on the server's side, which is then the cause of whatever DuckDB reports.
    Optional<RuntimeException> failure() {
        return Optional.ofNullable(failure.get());
    }

    /// Waits until no thread holds any of the statement's memory.
    void end() {
        over = true;
        execution.cancellation().cancel();
        answering.awaitAdvance(answering.arriveAndDeregister());
    }
}
