package io.monodon.faults;

import static org.awaitility.Awaitility.await;

import io.monodon.db.EmbeddedPostgres;
import io.monodon.testing.S3;
import io.monodon.testing.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/// Two servers on one database and one bucket, each of which they reach through a [Wire] that springs faults.
final class Cluster implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    final List<Server> servers = new CopyOnWriteArrayList<>();

    private final Path folder;
    private final EmbeddedPostgres postgres;
    private final List<Wire> wires = new ArrayList<>();
    private final AtomicReference<Trap> armed = new AtomicReference<>();
    private volatile boolean full;
    private CompletableFuture<?> restarting = CompletableFuture.completedFuture(null);

    /// @param sprung gives the server that met it
    private record Trap(Fault fault, CompletableFuture<Server> sprung) {}

    /// @param more settings for both servers
    Cluster(Path folder, Map<String, String> more) throws IOException {
        this.folder = folder;
        postgres = new EmbeddedPostgres(folder, Path.of("target/cache").toAbsolutePath());
        postgres.start();
        Map<String, String> root = S3.shared().root("default");
        for (int i = 0; i < 2; i++) {
            int replica = i;
            Wire.Tap tap = (request, answered) -> see(replica, request, answered);
            var storage = new Wire(S3.shared().port(), tap);
            var database = new Wire(
                    URI.create(postgres.url().substring("jdbc:".length())).getPort(), tap);
            wires.addAll(List.of(storage, database));
            var settings = new HashMap<>(root);
            settings.putAll(more);
            settings.putAll(Map.of(
                    "MONODON_STORAGE_DEFAULT_ENDPOINT",
                    "http://127.0.0.1:" + storage.port(),
                    // Without prepared statements, each call carries its text.
                    "MONODON_DATABASE_URL",
                    "jdbc:postgresql://127.0.0.1:" + database.port() + "/postgres?sslmode=disable&prepareThreshold=0",
                    "MONODON_DATABASE_USER",
                    EmbeddedPostgres.USER,
                    "MONODON_DATABASE_PASSWORD",
                    postgres.password(),
                    "MONODON_ADMIN_KEY",
                    "the key of both",
                    "JAVA_OPTS",
                    "-XX:TieredStopAtLevel=1"));
            servers.add(Server.start(settings));
        }
    }

    /// Returns once a server has met the fault. One that was killed starts again while the other meets more.
    void inject(Fault fault) throws Exception {
        inject(fault, () -> {});
    }

    /// @param whenArmed runs once the next commit will meet it
    void inject(Fault fault, Runnable whenArmed) throws Exception {
        if (fault.kind() == Fault.Kind.KILL_SERVER || fault.kind() == Fault.Kind.CRASH_DATABASE) {
            awaitRecovery();
        }
        var trap = new Trap(fault, new CompletableFuture<>());
        armed.set(trap);
        whenArmed.run();
        await("a commit to reach " + fault)
                .atMost(PATIENCE)
                .pollInterval(10, TimeUnit.MILLISECONDS)
                .until(trap.sprung()::isDone);
        Server victim = trap.sprung().join();
        switch (fault.kind()) {
            case KILL_SERVER -> restarting = CompletableFuture.runAsync(victim::restart, Thread::startVirtualThread);
            case CRASH_DATABASE -> awaitRecovery();
            case STORAGE_FULL -> {
                Thread.sleep(300);
                full = false;
            }
            default -> {}
        }
    }

    boolean awaitsJointCommit() {
        Trap trap = armed.get();
        return trap != null && trap.fault().step() == Step.DECIDE_JOINTLY;
    }

    void awaitRecovery() throws InterruptedException {
        restarting.join();
        for (Server server : servers) {
            server.awaitReady();
        }
    }

    private Wire.Verdict see(int replica, String request, boolean answered) throws InterruptedException {
        Trap trap = armed.get();
        // A server that is still starting has transactions too, but no commits.
        if (trap == null
                || trap.fault().afterCall() != answered
                || !trap.fault().step().matches(request)
                || !servers.get(replica).isServing()
                || !armed.compareAndSet(trap, null)) {
            return full && !answered && request.startsWith("PUT ") ? new Wire.Verdict(false, 507) : Wire.Verdict.PASS;
        }
        Server server = servers.get(replica);
        Wire.Verdict verdict = switch (trap.fault().kind()) {
            case KILL_SERVER -> {
                server.kill();
                yield Wire.Verdict.CUT;
            }
            case CRASH_DATABASE -> {
                crashDatabase();
                yield Wire.Verdict.PASS;
            }
            case CUT_CONNECTION -> Wire.Verdict.CUT;
            case DELAY -> Wire.Verdict.PASS;
            case STORAGE_BUSY -> new Wire.Verdict(false, 503);
            case STORAGE_FAILS -> new Wire.Verdict(false, 403);
            case STORAGE_FULL -> {
                full = true;
                yield new Wire.Verdict(false, 507);
            }
        };
        trap.sprung().complete(server);
        if (trap.fault().kind() == Fault.Kind.DELAY) {
            // The next faults come meanwhile, and other commits overtake this one.
            Thread.sleep(1500);
        }
        return verdict;
    }

    /// PostgreSQL's immediate shutdown loses all that it has not written. It is then started again.
    private void crashDatabase() throws InterruptedException {
        try {
            String pid =
                    Files.readAllLines(folder.resolve("cluster/postmaster.pid")).getFirst();
            var exit = ProcessHandle.of(Long.parseLong(pid)).orElseThrow().onExit();
            new ProcessBuilder("sh", "-c", "kill -QUIT " + pid).start().waitFor();
            exit.join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        armed.set(null);
        restarting.exceptionally(_ -> null).join();
        servers.forEach(Server::close);
        for (Wire wire : wires) {
            wire.close();
        }
        postgres.close();
    }
}
