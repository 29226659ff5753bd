package io.monodon.cli;

import io.monodon.db.Backup;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description = "Fills an empty database from a backup. No server may be using it.",
        showDefaultValues = true)
final class RestoreCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "The file that backup wrote.")
    private Path file;

    @Mixin
    private CatalogDatabase catalog;

    @Override
    public Integer call() throws IOException, SQLException {
        catalog.use(database -> Backup.restore(file, database));
        System.out.println("The catalog is restored from " + file
                + ". It is on hold: no file is deleted, and earlier keys and Iceberg tables with newer commits wait.\n"
                + "Start the server, and run 'monodon hold --roll-forward' with the admin key.");
        return 0;
    }
}
