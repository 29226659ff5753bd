package io.monodon.app;

import io.monodon.db.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/// Where the catalog's database is: at `MONODON_DATABASE_URL`, or else embedded in the data dir.
public record DatabaseSettings(
        String url, @Nullable String user, @Nullable String password) {
    public static Optional<DatabaseSettings> external() {
        return Settings.text("DATABASE_URL")
                .or(() -> Optional.ofNullable(System.getenv("QUARKUS_DATASOURCE_JDBC_URL"))
                        .filter(url -> !url.isEmpty()))
                .map(url -> new DatabaseSettings(
                        url, System.getenv("MONODON_DATABASE_USER"), System.getenv("MONODON_DATABASE_PASSWORD")));
    }

    public static DatabaseSettings of(EmbeddedPostgres postgres) {
        return new DatabaseSettings(postgres.url(), EmbeddedPostgres.USER, postgres.password());
    }

    /// The embedded database of a server that is running.
    public static Optional<DatabaseSettings> running(Path dataDir) throws IOException {
        Path folder = folder(dataDir);
        Optional<String> url = EmbeddedPostgres.urlIfRunning(folder);
        return url.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new DatabaseSettings(url.get(), EmbeddedPostgres.USER, EmbeddedPostgres.password(folder)));
    }

    /// Takes the data dir's database for this process, without starting it.
    public static EmbeddedPostgres embed(Path dataDir) throws IOException {
        Path home = Files.createDirectories(dataDir).toRealPath();
        return new EmbeddedPostgres(
                folder(home),
                Settings.text("CACHE_DIR")
                        .map(Path::of)
                        .orElse(home.resolve("cache"))
                        .toAbsolutePath());
    }

    public static Path folder(Path dataDir) {
        return dataDir.resolve("postgres");
    }

    /// Connections without a pool.
    public DataSource open() {
        var source = new PGSimpleDataSource();
        source.setUrl(url);
        Optional.ofNullable(user).ifPresent(source::setUser);
        Optional.ofNullable(password).ifPresent(source::setPassword);
        return source;
    }

    @Override
    public String toString() {
        return "DatabaseSettings";
    }
}
