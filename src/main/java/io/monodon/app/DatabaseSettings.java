package io.monodon.app;

import static java.util.Objects.requireNonNull;

import io.monodon.db.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;

/// Where the catalog's database is: at `MONODON_DATABASE_URL`, or else embedded in the data dir.
///
/// @param login the driver's properties that the URL must not hold, such as `password`
public record DatabaseSettings(String url, Map<String, String> login) {
    public static Optional<DatabaseSettings> external() {
        return Settings.text("DATABASE_URL")
                .or(() -> Optional.ofNullable(System.getenv("QUARKUS_DATASOURCE_JDBC_URL"))
                        .filter(url -> !url.isEmpty()))
                .map(DatabaseUrl::parse)
                .map(url -> {
                    var login = new HashMap<>(url.login());
                    Settings.text("DATABASE_USER").ifPresent(user -> login.putIfAbsent("user", user));
                    Settings.text("DATABASE_PASSWORD").ifPresent(password -> login.putIfAbsent("password", password));
                    return new DatabaseSettings(url.jdbc(), login);
                });
    }

    private static DatabaseSettings embedded(String url, String password) {
        return new DatabaseSettings(url, Map.of("user", EmbeddedPostgres.USER, "password", password));
    }

    public static DatabaseSettings of(EmbeddedPostgres postgres) {
        return embedded(postgres.url(), postgres.password());
    }

    /// The embedded database of a server that is running.
    public static Optional<DatabaseSettings> running(Path dataDir) throws IOException {
        Path folder = folder(dataDir);
        Optional<String> url = EmbeddedPostgres.urlIfRunning(folder);
        return url.isEmpty() ? Optional.empty() : Optional.of(embedded(url.get(), EmbeddedPostgres.password(folder)));
    }

    /// Takes the data dir's database for this process, without starting it.
    public static EmbeddedPostgres embed(Path dataDir) throws IOException {
        Path home = Files.createDirectories(dataDir).toRealPath();
        return new EmbeddedPostgres(folder(home), Settings.cacheDir(home));
    }

    public static Path folder(Path dataDir) {
        return dataDir.resolve("postgres");
    }

    /// Connections without a pool.
    public DataSource open() {
        var source = new PGSimpleDataSource();
        source.setUrl(url);
        login.forEach((name, value) -> source.setProperty(requireNonNull(PGProperty.forName(name)), value));
        return source;
    }

    @Override
    public String toString() {
        return "DatabaseSettings";
    }
}
