package io.monodon.sql.pool;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.base.CoreUse;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.wire.Failure;
import io.monodon.sql.wire.Finished;
import io.monodon.sql.wire.Frame;
import io.monodon.sql.wire.Link;
import io.monodon.sql.wire.ParameterTypes;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A worker that one statement has to itself. It runs one query at a time.
public final class Lease implements AutoCloseable {
    private static final AtomicLong RUNS = new AtomicLong();
    private static final int READ_BYTES = 64 << 10;

    /// Syntax trees lie on the heap. This is about 60,000 terms.
    private static final long MOST_TREE_BYTES = 8 << 20;

    private final String caller;
    private final WorkerProcess worker;
    private final SyntaxTrees trees;
    private final StatementLimits limits;
    private final Execution execution;
    private final Runnable release;
    private @Nullable Answer open;
    private long treeBytes;

    /// A query's rows.
    ///
    /// @param filters once the rows have ended, what DuckDB pushed down to each source, by its number
    public record Result(BatchStream rows, Map<Integer, String> filters) {}

    Lease(
            String caller,
            WorkerProcess worker,
            SyntaxTrees trees,
            StatementLimits limits,
            Execution execution,
            Runnable release) {
        this.caller = caller;
        this.trees = trees;
        this.worker = worker;
        this.limits = limits;
        this.execution = execution;
        this.release = release;
    }

    /// DuckDB's syntax tree of a query, or its error, as JSON.
    public byte[] parse(SqlText sql) {
        byte[] tree = trees.of(
                caller,
                sql.toString(),
                () -> ask(link -> {
                    link.send(Frame.PARSE, ByteBuffer.wrap(sql.toString().getBytes(UTF_8)));
                    if (link.receive() == Frame.FAILURE) {
                        throw explain(link.message(Failure.class), sql);
                    }
                    checkTrees(link.remaining());
                    return link.bytes();
                }));
        checkTrees(tree.length);
        treeBytes += tree.length;
        return tree;
    }

    private void checkTrees(long addedBytes) {
        if (treeBytes + addedBytes > MOST_TREE_BYTES) {
            worker.kill(ErrorCode.LIMIT_EXCEEDED.error(
                    "The statement, with its views, has too many terms; send a long list as one parameter"));
            throw worker.cause();
        }
    }

    /// The types that a query's parameters would take. Nothing runs.
    public ParameterTypes bind(SqlText sql, Inputs inputs) {
        return ask(link -> {
            link.sendMessage(Frame.BIND, inputs.request(RUNS.incrementAndGet(), sql.toString(), List.of(), 0));
            if (link.receive() == Frame.FAILURE) {
                throw explain(link.message(Failure.class), sql);
            }
            return link.message(ParameterTypes.class);
        });
    }

    /// @param mostRows after so many rows, the result may end early
    public Result run(SqlText sql, List<String> parameters, Inputs inputs, long mostRows) {
        long number = RUNS.incrementAndGet();
        var answer = new Answer(sql, new Run(number, inputs, execution));
        ask(link -> {
            open = answer;
            worker.answerFor(answer.run);
            link.sendMessage(Frame.EXECUTE, inputs.request(number, sql.toString(), parameters, mostRows));
            return link;
        });
        BatchStream rows;
        try {
            rows = Ipc.read(answer, execution.allocator());
        } catch (RuntimeException e) {
            answer.close();
            throw e;
        }
        return new Result(
                Batches.stream(rows.schema(), rows::next, () -> {
                    try (rows) {
                        answer.close();
                    }
                }),
                answer.filters);
    }

    /// False once its worker has ended.
    public boolean isUsable() {
        return worker.isUsable();
    }

    private <T> T ask(Function<Link, T> exchange) {
        if (open != null) {
            throw new IllegalStateException("The last result is still open");
        }
        try {
            return exchange.apply(worker.control());
        } catch (UncheckedIOException _) {
            throw worker.cause();
        }
    }

    private RuntimeException explain(Failure failure, SqlText sql) {
        String type = failure.type().toLowerCase(Locale.ROOT);
        if (type.equals("internal") || type.equals("fatal")) {
            worker.kill(ErrorCode.INTERNAL.error("DuckDB has failed: "
                    + failure.message().lines().findFirst().orElse("")));
            return worker.cause();
        }
        return type.equals("out of memory")
                ? limits.outOfMemory()
                : sql.mistake(failure.message().strip(), sql.charactersByByte().applyAsInt(failure.position()));
    }

    /// The Arrow stream that the worker's frames hold.
    private final class Answer extends InputStream {
        final SqlText sql;
        final Run run;
        final Map<Integer, String> filters = new HashMap<>();
        boolean ended;

        Answer(SqlText sql, Run run) {
            this.sql = sql;
            this.run = run;
        }

        @Override
        public int read() {
            var one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] target, int offset, int length) {
            Link link = worker.control();
            try {
                while (!ended && link.remaining() == 0) {
                    CoreUse.computing(() -> receive(link));
                }
                if (ended) {
                    return -1;
                }
                int count = (int) Math.min(Math.min(length, READ_BYTES), link.remaining());
                link.read(ByteBuffer.wrap(target, offset, count));
                return count;
            } catch (UncheckedIOException _) {
                RuntimeException cause = worker.cause();
                close();
                throw cause;
            }
        }

        private void receive(Link link) {
            Frame frame = link.receive();
            if (frame == Frame.END) {
                filters.putAll(link.message(Finished.class).filters());
                ended = true;
                close();
            } else if (frame == Frame.FAILURE) {
                Failure failure = link.message(Failure.class);
                ended = true;
                close();
                throw run.failure().orElseGet(() -> explain(failure, sql));
            }
        }

        /// A query that is left before its end is stopped with its worker.
        @Override
        public void close() {
            if (equals(open)) {
                if (!ended) {
                    worker.kill(ErrorCode.CANCELLED.error("The statement was stopped"));
                }
                open = null;
                worker.answerFor(null);
                run.end();
            }
        }
    }

    @Override
    public void close() {
        try {
            if (open != null) {
                open.close();
            }
        } finally {
            release.run();
        }
    }
}
