package io.monodon.app;

import io.monodon.base.MonodonException;
import io.monodon.db.EmbeddedPostgres;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.QuarkusBindException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/// Runs the server until it is told to stop.
public final class Service implements QuarkusApplication {
    private static volatile CompletableFuture<?> database = CompletableFuture.completedFuture(true);

    private final FlightPort flight;

    Service(FlightPort flight) {
        this.flight = flight;
    }

    /// Does not return: the process ends with the server.
    public static void serve(String host, int port, Path dataDir) throws IOException {
        Path home = Files.createDirectories(dataDir).toRealPath();
        System.setProperty("monodon.data-dir", home.toString());
        System.setProperty("quarkus.http.host", host);
        System.setProperty("quarkus.http.port", Integer.toString(port));
        Oidc.settings().forEach(Service::configure);
        Settings.tls(port).forEach(Service::configure);
        Settings.operations().forEach(Service::configure);
        Optional<DatabaseSettings> external = DatabaseSettings.external();
        DatabaseSettings settings = external.isPresent() ? external.get() : startEmbedded(home);
        configure("quarkus.datasource.jdbc.url", settings.url());
        settings.login()
                .forEach((name, value) -> configure(
                        "quarkus.datasource."
                                + switch (name) {
                                    case "user" -> "username";
                                    case "password" -> "password";
                                    default -> "jdbc.additional-jdbc-properties." + name;
                                },
                        value));
        Quarkus.run(Service.class, Service::exit);
    }

    private static void exit(int status, @Nullable Throwable failure) {
        if (failure != null) {
            System.err.println("Monodon did not start: " + explain(failure));
        }
        System.exit(status);
    }

    /// The cause of a failure in one line, without the layers that only wrap it.
    public static String explain(Throwable failure) {
        return switch (failure) {
            case MonodonException _, SQLException _ -> String.valueOf(failure.getMessage());
            case AccessDeniedException e -> "Permission denied: " + e.getFile();
            case QuarkusBindException e ->
                e.getMessage()
                        + "; choose another with --port. A Monodon on the port before it has Flight SQL there, unless its MONODON_FLIGHT_PORT says otherwise";
            default -> failure.getCause() == null ? failure.toString() : explain(failure.getCause());
        };
    }

    private static DatabaseSettings startEmbedded(Path home) throws IOException {
        EmbeddedPostgres postgres = DatabaseSettings.embed(home);
        database = CompletableFuture.runAsync(postgres::start, Thread::startVirtualThread)
                .thenApply(_ -> postgres);
        return DatabaseSettings.of(postgres);
    }

    private static void configure(String name, String value) {
        // Quarkus would take a dollar sign for the start of an expression.
        System.setProperty(name, value.replace("$", "\\$"));
    }

    static void awaitDatabase() {
        database.join();
    }

    /// Stops the embedded database, once nothing uses it any more.
    static void stopDatabase() throws IOException {
        if (database.state() == Future.State.SUCCESS && database.resultNow() instanceof EmbeddedPostgres postgres) {
            postgres.close();
        }
    }

    @Override
    public int run(String... arguments) {
        var config = ConfigProvider.getConfig();
        String host = config.getValue("quarkus.http.host", String.class);
        boolean secure = Settings.text("TLS_CERTIFICATE").isPresent();
        String address = "://" + (host.contains(":") ? "[" + host + "]" : host) + ":";
        String url = (secure ? "https" : "http") + address + config.getValue("quarkus.http.port", Integer.class);
        String flightUrl = flight.port()
                .map(port -> (secure ? "grpc+tls" : "grpc") + address + port)
                .orElse("off");
        String key = Settings.adminKey().isPresent()
                ? "is the value of MONODON_ADMIN_KEY"
                : "is in a file: export MONODON_ADMIN_KEY=$(cat '%s')"
                        .formatted(Settings.adminKeyFile(Settings.dataDir()));
        if (Settings.logsJson()) {
            Logger.getLogger(Service.class)
                    .infof("Monodon is ready at %s. Flight SQL: %s. The admin key %s", url, flightUrl, key);
            Quarkus.waitForExit();
            return 0;
        }
        System.out.print("""
                Monodon is ready, with its data in %2$s

                  Console            %1$s
                  Lance and LanceDB  %1$s
                  Iceberg REST       %1$s/iceberg
                  Flight SQL         %4$s
                  Readiness          %1$s/q/health/ready

                The admin key %3$s

                  const db = await lancedb.connect("db://demo", { apiKey: process.env.MONODON_ADMIN_KEY, hostOverride: "%1$s" });
                  catalog = load_catalog(uri="%1$s/iceberg", token=os.environ["MONODON_ADMIN_KEY"])
                """.formatted(url, Settings.dataDir(), key, flightUrl));
        Quarkus.waitForExit();
        return 0;
    }
}
