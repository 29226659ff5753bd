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
        name = "backup",
        description = "Writes the catalog, without the tables' files, to a new file. Servers may keep running.",
        showDefaultValues = true)
final class BackupCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE", description = "The file to write.")
    private Path file;

    @Mixin
    private CatalogDatabase catalog;

    @Override
    public Integer call() throws IOException, SQLException {
        catalog.read(database -> Backup.write(database, file));
        System.out.println("The catalog is backed up in " + file);
        return 0;
    }
}
