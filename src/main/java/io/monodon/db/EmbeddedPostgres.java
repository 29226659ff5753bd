package io.monodon.db;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/// A real PostgreSQL server in a folder, on a loopback port, that lives as long as this process does.
public final class EmbeddedPostgres implements AutoCloseable {
    public static final String USER = "monodon";

    private static final Logger LOG = Logger.getLogger(EmbeddedPostgres.class);
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final int START_ATTEMPTS = 10;
    private static final long LONGEST_LOG = 1 << 20;

    /// Becomes the server, beside a watcher that shuts it down when its input closes. The kernel closes that pipe
    /// however this process ends. The watcher outlasts a signal to the whole process group, on which the server
    /// only waits for its clients to leave.
    private static final String TIED_TO_INPUT =
            "exec 3<&0; (trap '' HUP INT TERM; read -r _ <&3; kill -INT $$) 2>/dev/null & exec \"$@\"";

    private static final List<String> SETTINGS = List.of(
            "listen_addresses=127.0.0.1",
            "unix_socket_directories=",
            "fsync=on",
            "synchronous_commit=on",
            "full_page_writes=on",
            "shared_buffers=64MB",
            // Each Lance commit logs a copy of its manifest, and the default would let those fill a gigabyte.
            "min_wal_size=32MB",
            "max_wal_size=128MB",
            // Pending versions come and go by the thousand, and a listing reads only its index once a table is
            // vacuumed.
            "autovacuum_naptime=10s",
            // Its files are removed when their last user ends, even by a kill.
            "dynamic_shared_memory_type=mmap",
            "log_checkpoints=off",
            "log_min_messages=fatal");

    private final Path folder;
    private final Path cluster;
    private final Path cache;
    private final FileChannel lock;
    private final String password;
    private final int port;
    private @Nullable Process server;
    private boolean closed;

    /// Takes the folder for this process alone, and picks a port. Programs are unpacked into `cache`.
    public EmbeddedPostgres(Path folder, Path cache) throws IOException {
        this.folder = Files.createDirectories(folder, SecretFile.permissions("rwx------"))
                .toRealPath();
        this.cache = cache;
        cluster = this.folder.resolve("cluster");
        lock = FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw ErrorCode.INVALID_STATE.error("Another Monodon server is using " + folder.getParent());
        }
        password = password(folder);
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }
    }

    public String url() {
        return url(port);
    }

    /// The address of the server that another process runs in a folder.
    public static Optional<String> urlIfRunning(Path folder) throws IOException {
        try (var lock = FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            return lock.tryLock() != null
                    ? Optional.empty()
                    : pidFile(folder.resolve("cluster")).stream()
                            .skip(3)
                            .findFirst()
                            .map(port -> url(Integer.parseInt(port)));
        }
    }

    public static String password(Path folder) throws IOException {
        return SecretFile.readOrCreate(folder.resolve("password"));
    }

    private static String url(int port) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?sslmode=disable";
    }

    public String password() {
        return password;
    }

    /// Returns once the server has recovered and accepts connections. Should it die later, it is started again.
    public synchronized void start() {
        try {
            var programs = new PostgresPrograms(cache, cluster);
            if (!Files.isDirectory(cluster)) {
                initialize(programs);
            }
            // The workers of a server that was killed take a moment to notice, and block a new one until they do.
            for (int attempt = 0; attempt < START_ATTEMPTS; attempt++) {
                if (closed || launch(programs)) {
                    return;
                }
                Thread.sleep(500);
            }
            throw new IOException(lastLogLine());
        } catch (IOException | InterruptedException | ExecutionException | TimeoutException e) {
            throw ErrorCode.UNAVAILABLE.error(
                    "The embedded PostgreSQL did not start: %s (see %s)".formatted(e.getMessage(), log()), e);
        }
    }

    /// Makes the cluster under another name, so that one cut short is never taken for whole.
    private void initialize(PostgresPrograms programs) throws IOException, InterruptedException {
        Path staged = folder.resolve("new-" + UUID.randomUUID());
        Process initdb = run(programs.command(
                "initdb",
                "--pgdata=" + staged,
                "--username=" + USER,
                "--pwfile=" + folder.resolve("password"),
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--data-checksums"));
        if (initdb.waitFor() != 0) {
            throw new IOException(lastLogLine());
        }
        Files.move(staged, cluster, StandardCopyOption.ATOMIC_MOVE);
        try (var parent = FileChannel.open(folder)) {
            parent.force(true);
        }
    }

    private boolean launch(PostgresPrograms programs)
            throws IOException, InterruptedException, ExecutionException, TimeoutException {
        awaitPredecessor();
        // It logs only what is fatal, but starts that keep failing add up.
        if (Files.exists(log()) && Files.size(log()) > LONGEST_LOG) {
            Files.move(log(), folder.resolve("postgres.log.1"), StandardCopyOption.REPLACE_EXISTING);
        }
        var command = new ArrayList<>(List.of("sh", "-c", TIED_TO_INPUT, "sh"));
        command.addAll(programs.command("postgres", "-D", cluster.toString(), "-p", Integer.toString(port)));
        SETTINGS.forEach(setting -> command.add("--" + setting));
        Process started = run(command);
        server = started;
        while (!started.waitFor(10, TimeUnit.MILLISECONDS)) {
            if (pidFile(cluster).stream().anyMatch(line -> line.strip().equals("ready"))) {
                var _ = started.onExit().thenRunAsync(this::restart);
                return true;
            }
        }
        return false;
    }

    /// Waits out a server whose owner was killed, and clears its claim, whose process id may be another's by now.
    private void awaitPredecessor() throws IOException, InterruptedException, TimeoutException {
        Optional<ProcessHandle> predecessor = pidFile(cluster).stream()
                .limit(1)
                .filter(line -> line.matches("\\d+"))
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
                .findFirst();
        Instant deadline = Instant.now().plus(PATIENCE);
        while (predecessor.filter(this::servesCluster).isPresent()) {
            if (Instant.now().isAfter(deadline)) {
                throw new TimeoutException("process " + predecessor.get().pid() + " is still using it");
            }
            predecessor.get().destroy();
            Thread.sleep(20);
        }
        Files.deleteIfExists(cluster.resolve("postmaster.pid"));
    }

    private boolean servesCluster(ProcessHandle process) {
        return process.info().commandLine().orElse("").contains("postgres -D " + cluster + " ");
    }

    /// Keeps trying, since what stopped it may pass, as a full disk does.
    private void restart() {
        // A signal to the whole process group stops the database first, and this process right after.
        for (Duration pause = Duration.ofSeconds(1); ; pause = Duration.ofSeconds(5)) {
            try {
                Thread.sleep(pause);
                synchronized (this) {
                    if (!closed) {
                        LOG.warnf("The embedded PostgreSQL stopped, and is being started again (see %s)", log());
                        start();
                    }
                    return;
                }
            } catch (MonodonException e) {
                LOG.error(e.getMessage());
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
                return;
            }
        }
    }

    private static List<String> pidFile(Path cluster) throws IOException {
        try {
            return Files.readAllLines(cluster.resolve("postmaster.pid"));
        } catch (NoSuchFileException _) {
            return List.of();
        }
    }

    private Process run(List<String> command) throws IOException {
        var builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log().toFile()));
        builder.environment().keySet().retainAll(Set.of("PATH"));
        return builder.start();
    }

    private Path log() {
        return folder.resolve("postgres.log");
    }

    private String lastLogLine() throws IOException {
        return Files.readString(log()).strip().lines().reduce("", (_, line) -> line);
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        try (lock) {
            if (server != null) {
                server.getOutputStream().close();
                server.onExit().join();
            }
        }
    }
}
