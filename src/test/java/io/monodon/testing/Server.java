package io.monodon.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.storage.local.LocalStore;
import io.restassured.RestAssured;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/// The packaged server, started through `./monodon serve` on a free port with a data dir of its own.
public final class Server implements AutoCloseable {
    private static final String TODAY = "./monodon";
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final Pattern FLIGHT = Pattern.compile("Flight SQL:? +(off|grpc\\S+\\d)");

    private static final int PORTS_OF_A_JVM = 4000;
    private static final int FIRST_PORT = 16_000 + Integer.getInteger("test.fork", 1) * PORTS_OF_A_JVM;
    private static final AtomicInteger PORTS_TAKEN = new AtomicInteger(new Random().nextInt(PORTS_OF_A_JVM) & -2);

    private static Server shared;
    private static int sharedAttempts;

    private final Path folder;
    private final int port = freePort();
    private final Map<String, String> environment;
    private final List<String> prefix;
    private String launcher = TODAY;
    private Process process;
    private volatile boolean serving;

    private Server(Map<String, String> environment, List<String> prefix) throws IOException {
        this.environment = new HashMap<>(environment);
        this.prefix = prefix;
        folder = Files.createTempDirectory("monodon").toRealPath();
        // Some tests run the server as another user.
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    }

    /// The one server of all tests that do not stop it. Tests keep apart by using names of their own.
    public static synchronized Server shared() {
        if (shared == null) {
            assertThat(sharedAttempts++)
                    .as("The shared server did not start for an earlier test")
                    .isZero();
            shared = start(Map.of());
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /// Starts a separate server with more environment variables, behind a command such as `setsid` if one is given.
    public static Server start(Map<String, String> environment, String... prefix) {
        try {
            var server = new Server(environment, List.of(prefix));
            server.restart();
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Starts the server of a released commit, which is built from git history the first time.
    public static Server startRelease(String commit, Map<String, String> environment)
            throws IOException, InterruptedException {
        Run build = run(new ProcessBuilder("scripts/build-release", commit).redirectErrorStream(true), Map.of());
        assertThat(build.status()).as(build.output()).isZero();
        var server = new Server(environment, List.of());
        server.launcher = "target/releases/" + commit + "/monodon";
        server.restart();
        return server;
    }

    /// Stops the server, and makes later starts and commands those of this checkout.
    public void upgrade() {
        stop();
        launcher = TODAY;
    }

    /// A free port whose next one is free too, for Flight SQL. It stays free while its server starts or is down: the
    /// system gives out only higher ones, and each JVM that runs tests takes its own in turn.
    public static int freePort() {
        while (true) {
            int port = FIRST_PORT + PORTS_TAKEN.getAndAdd(2) % PORTS_OF_A_JVM;
            try (var _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
                    var _ = new ServerSocket(port + 1, 1, InetAddress.getLoopbackAddress())) {
                return port;
            } catch (IOException _) {
                // Another is tried.
            }
        }
    }

    public int port() {
        return port;
    }

    /// The address of Flight SQL as the server gives it, so that no key is sent to a port which it does not hold.
    public String flightUrl() throws InterruptedException {
        for (Instant end = Instant.now().plus(PATIENCE); Instant.now().isBefore(end); Thread.sleep(20)) {
            List<MatchResult> told = FLIGHT.matcher(log()).results().toList();
            if (!told.isEmpty()) {
                return told.getLast().group(1);
            }
        }
        throw new IllegalStateException("The server gave no address:\n" + log());
    }

    public String url() {
        return (isSecure() ? "https" : "http") + "://127.0.0.1:" + port;
    }

    private boolean isSecure() {
        return environment.containsKey("MONODON_TLS_KEY");
    }

    public String key() {
        String given = environment.get("MONODON_ADMIN_KEY");
        return given != null ? given : read(dataDir().resolve("admin.key")).strip();
    }

    public Path dataDir() {
        return folder.resolve("data");
    }

    /// The default storage root.
    public Path warehouse() {
        return dataDir().resolve("warehouse");
    }

    public long pid() {
        return process.pid();
    }

    /// Whether it has started, and has not been stopped since.
    public boolean isServing() {
        return serving;
    }

    /// All that the server has printed.
    public String log() {
        return read(folder.resolve("server.log"));
    }

    /// A request with the admin key. Paths are sent as they are written.
    public RequestSpecification request() {
        return anonymous().header("x-api-key", key());
    }

    public RequestSpecification anonymous() {
        RequestSpecification request = RestAssured.given().baseUri(url()).urlEncodingEnabled(false);
        return isSecure() ? request.relaxedHTTPSValidation() : request;
    }

    /// Ends the undrop period of what was dropped at or below an id.
    public void purge(String id) {
        List<String> dropped = request().get("/api/v1/dropped?within=" + id).path("items.uuid");
        assertThat(dropped).as("dropped below %s", id).isNotEmpty();
        dropped.forEach(
                uuid -> request().delete("/api/v1/dropped/" + uuid).then().statusCode(204));
    }

    /// Ends the JVM, and only the JVM, as `kill -9` does.
    public void kill() {
        serving = false;
        process.destroyForcibly().onExit().join();
    }

    /// Asks the server to shut down, and waits until it has.
    public void stop() {
        serving = false;
        process.destroy();
        process.onExit().join();
    }

    /// Starts the server again on the same port and data dir, stopping it first if it is running.
    public void restart() {
        if (process != null) {
            stop();
        }
        ProcessBuilder builder = command("serve", "--port", "" + port)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        folder.resolve("server.log").toFile()));
        try {
            if (launcher.equals(TODAY)) {
                ClassArchive.option()
                        .ifPresent(option ->
                                builder.environment().merge("JAVA_OPTS", option, (own, _) -> option + " " + own));
            }
            process = builder.start();
            awaitReady();
            serving = true;
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /// Restarts the server with one more option for its JVM.
    public void restartWith(String option) {
        environment.merge("JAVA_OPTS", option, (earlier, _) -> earlier + " " + option);
        restart();
    }

    /// How a command ended.
    /// Changes a variable for the next start.
    public void set(String variable, String value) {
        environment.put(variable, value);
    }

    public record Run(int status, String output) {}

    /// Runs `monodon migrate` into this server, with its environment and some more.
    public Run migrate(Map<String, String> more, String... arguments) throws IOException, InterruptedException {
        return run(command("migrate", "--url", url()), more, arguments);
    }

    /// Runs a command with this server's data dir and environment, and some more.
    public Run run(Map<String, String> more, String... arguments) throws IOException, InterruptedException {
        return run(command(arguments), more);
    }

    private static Run run(ProcessBuilder builder, Map<String, String> more, String... arguments)
            throws IOException, InterruptedException {
        builder.command().addAll(List.of(arguments));
        builder.environment().putAll(more);
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Run(process.waitFor(), output);
    }

    private ProcessBuilder command(String... arguments) {
        var command = new ArrayList<>(prefix);
        command.add(launcher);
        Collections.addAll(command, arguments);
        Collections.addAll(command, "--data-dir", "" + dataDir());
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeIf(key -> key.startsWith("MONODON_") || key.startsWith("AWS_"));
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        builder.environment().putAll(environment);
        return builder;
    }

    /// Waits until the readiness route says yes.
    public void awaitReady() throws InterruptedException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!isReady()) {
            if (!process.isAlive() || Instant.now().isAfter(deadline)) {
                String log = log();
                kill();
                close();
                throw new IllegalStateException("The server did not start:\n" + log);
            }
            Thread.sleep(50);
        }
    }

    private boolean isReady() throws InterruptedException {
        if (isSecure()) {
            return log().contains("Monodon is ready");
        }
        try {
            var request = HttpRequest.newBuilder(URI.create(url() + "/q/health/ready"))
                    .build();
            return HTTP.send(request, HttpResponse.BodyHandlers.discarding()).statusCode() == 200;
        } catch (IOException _) {
            return false;
        }
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        stop();
        new LocalStore(folder).deleteFolder("");
    }
}
