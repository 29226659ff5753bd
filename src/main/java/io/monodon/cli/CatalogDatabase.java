package io.monodon.cli;

import io.monodon.app.DatabaseSettings;
import io.monodon.base.ErrorCode;
import io.monodon.db.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import javax.sql.DataSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// The database that `serve` would use with the same options and variables.
@Command
final class CatalogDatabase {
    @Option(
            names = "--data-dir",
            description = "The folder of the embedded database, unless MONODON_DATABASE_URL is set.",
            defaultValue = "${env:MONODON_DATA_DIR:-data}")
    private Path dataDir;

    interface Work {
        void run(DataSource database) throws IOException, SQLException;
    }

    /// Reaches the database, also while a server runs it.
    void read(Work work) throws IOException, SQLException {
        if (DatabaseSettings.external().isEmpty()) {
            if (!Files.isDirectory(DatabaseSettings.folder(dataDir))) {
                throw ErrorCode.INVALID_INPUT.error(
                        "There is no catalog in " + dataDir + "; give --data-dir, or set MONODON_DATABASE_URL");
            }
            Optional<DatabaseSettings> running = DatabaseSettings.running(dataDir);
            if (running.isPresent()) {
                work.run(running.get().open());
                return;
            }
        }
        use(work);
    }

    /// An embedded database is made if need be, and runs for this work alone.
    void use(Work work) throws IOException, SQLException {
        Optional<DatabaseSettings> external = DatabaseSettings.external();
        if (external.isPresent()) {
            work.run(external.get().open());
            return;
        }
        try (EmbeddedPostgres postgres = DatabaseSettings.embed(dataDir)) {
            postgres.start();
            work.run(DatabaseSettings.of(postgres).open());
        }
    }
}
