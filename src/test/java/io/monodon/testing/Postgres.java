package io.monodon.testing;

import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import io.monodon.db.EmbeddedPostgres;
import io.monodon.storage.local.LocalStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.postgresql.ds.PGSimpleDataSource;

/// One real PostgreSQL server for the tests of this JVM, with a new database for each that asks.
public final class Postgres {
    private static final AtomicInteger DATABASES = new AtomicInteger();
    private static EmbeddedPostgres server;

    private Postgres() {}

    /// An empty database.
    public static synchronized PGSimpleDataSource create() throws IOException, SQLException {
        if (server == null) {
            Path folder = Files.createTempDirectory("postgres");
            server = new EmbeddedPostgres(folder, Path.of("target/cache").toAbsolutePath());
            server.start();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(folder)));
        }
        var source = new PGSimpleDataSource();
        source.setUrl(server.url());
        source.setUser(EmbeddedPostgres.USER);
        source.setPassword(server.password());
        String name = "test" + DATABASES.incrementAndGet();
        try (var connection = source.getConnection();
                var statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE " + name);
        }
        source.setDatabaseName(name);
        return source;
    }

    /// A pool over a database that has the catalog's schema.
    public static DataSource createCatalog() throws IOException, SQLException {
        PGSimpleDataSource source = create();
        Flyway.configure().dataSource(source).load().migrate();
        return AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                .connectionPoolConfiguration(pool -> pool.maxSize(8)
                        .connectionFactoryConfiguration(connection -> connection
                                .jdbcUrl(source.getUrl())
                                .principal(new NamePrincipal(source.getUser()))
                                .credential(new SimplePassword(source.getPassword())))));
    }

    private static void stop(Path folder) {
        try {
            server.close();
            new LocalStore(folder).deleteFolder("");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// The environment of a [Server] that uses this database.
    public static Map<String, String> settings(PGSimpleDataSource database) {
        return Map.of(
                "MONODON_DATABASE_URL",
                database.getUrl(),
                "MONODON_DATABASE_USER",
                database.getUser(),
                "MONODON_DATABASE_PASSWORD",
                database.getPassword());
    }
}
