package io.monodon.sql.pool;

import io.monodon.base.ErrorCode;
import io.monodon.sql.wire.Call;
import io.monodon.sql.wire.Frame;
import io.monodon.sql.wire.Link;
import io.monodon.sql.wire.Scan;
import io.monodon.sql.worker.Worker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/// A running worker. It has an empty environment, and a private folder with its socket and its spill.
final class WorkerProcess {
    private static final Logger LOG = Logger.getLogger(WorkerProcess.class);
    private static final Pattern RESIDENT = Pattern.compile("RssAnon:\\s*(\\d+) kB");
    private static final String OUTPUT = "output";
    private static final int MOST_LINKS = 512;
    private static final long LONGEST_START_SECONDS = 60;

    private final Path folder;
    private final Process process;
    private final ServerSocketChannel listener;
    private final Link control;
    private final CompletableFuture<?> gone;
    private final AtomicReference<@Nullable RuntimeException> killedFor = new AtomicReference<>();
    private final Semaphore links = new Semaphore(MOST_LINKS);
    private volatile @Nullable Run run;

    /// Waits until it is ready.
    WorkerProcess(List<String> command) throws IOException {
        folder = Files.createTempDirectory("monodon-sql");
        listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            listener.bind(UnixDomainSocketAddress.of(folder.resolve(Worker.SOCKET)));
            var builder = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve(OUTPUT).toFile());
            builder.environment().clear();
            builder.environment().put("LC_ALL", "C.UTF-8");
            process = builder.start();
        } catch (IOException e) {
            clearAway();
            throw e;
        }
        gone = process.onExit().thenAccept(this::ended);
        var deadline = CompletableFuture.runAsync(
                process::destroyForcibly, CompletableFuture.delayedExecutor(LONGEST_START_SECONDS, TimeUnit.SECONDS));
        control = new Link(listener.accept());
        deadline.cancel(false);
        Thread.ofPlatform().name("sql-listener").daemon().start(this::listen);
        // If the machine runs out of memory, Linux is to end a worker and not the server.
        if (Files.isWritable(status("oom_score_adj"))) {
            Files.writeString(status("oom_score_adj"), "1000");
        }
    }

    private Path status(String name) {
        return Path.of("/proc", Long.toString(process.pid()), name);
    }

    private void ended(Process exited) {
        if (killedFor.get() == null) {
            try (Stream<String> output = Files.lines(folder.resolve(OUTPUT), StandardCharsets.ISO_8859_1)) {
                LOG.warnf(
                        "A SQL worker ended with status %d: %s",
                        exited.exitValue(), output.limit(30).collect(Collectors.joining("\n")));
            } catch (IOException e) {
                LOG.warnf("A SQL worker ended with status %d", exited.exitValue());
            }
        }
        clearAway();
    }

    private void clearAway() {
        try (listener) {
            FileUtils.deleteDirectory(folder.toFile());
        } catch (IOException e) {
            LOG.warnf("The folder of a SQL worker could not be deleted: %s", e);
        }
    }

    private void listen() {
        try {
            while (true) {
                var link = new Link(listener.accept());
                if (links.tryAcquire()) {
                    Thread.ofPlatform().name("sql-scan").daemon().start(() -> serve(link));
                } else {
                    kill(ErrorCode.LIMIT_EXCEEDED.error(
                            "The statement runs more than " + MOST_LINKS + " scans at once"));
                    link.close();
                }
            }
        } catch (IOException _) {
            control.close();
        }
    }

    private void serve(Link link) {
        try (link) {
            while (true) {
                Record request = link.receive() == Frame.SCAN ? link.message(Scan.class) : link.message(Call.class);
                Run current = run;
                if (current == null) {
                    return;
                }
                current.answer(request, link);
            }
        } catch (UncheckedIOException _) {
            // The worker wants no more rows.
        } finally {
            links.release();
        }
    }

    Link control() {
        return control;
    }

    /// @param current null once the query is over
    void answerFor(@Nullable Run current) {
        run = current;
    }

    /// The memory that it holds, beyond its program; 0 where the system does not tell.
    long residentBytes() {
        try {
            Matcher found = RESIDENT.matcher(Files.readString(status("status"), StandardCharsets.ISO_8859_1));
            return found.find() ? Long.parseLong(found.group(1)) << 10 : 0;
        } catch (IOException _) {
            return 0;
        }
    }

    boolean isUsable() {
        return killedFor.get() == null && !gone.isDone();
    }

    /// @param reason what its statement fails with
    void kill(RuntimeException reason) {
        killedFor.compareAndSet(null, reason);
        process.destroyForcibly();
    }

    /// Why its link has failed.
    RuntimeException cause() {
        process.destroyForcibly();
        awaitEnd();
        return Objects.requireNonNullElseGet(
                killedFor.get(),
                () -> ErrorCode.INTERNAL.error(
                        "The statement's worker process has died; the server's log has the cause"));
    }

    void awaitEnd() {
        var _ = gone.join();
    }
}
