package io.monodon.cli;

import io.monodon.app.Settings;
import io.monodon.cli.client.Connection;
import io.monodon.model.Name;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "migrate",
        sortOptions = false,
        description = {
            "Registers everything in another Iceberg REST catalog, or in a LanceDB folder, with a running server.",
            "No data is copied, so the files must lie under one of the server's storage roots.",
            "It can be run again: what is already registered is passed over."
        })
final class MigrateCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "SOURCE",
            description = "The catalog's http(s) URL, or the folder's path or s3:// location.")
    private String source;

    @Option(
            names = "--into",
            paramLabel = "NAMESPACE",
            description =
                    "A top-level namespace to put everything in. The default is none for a catalog, and a folder's own name.")
    private @Nullable String into;

    @Option(
            names = {"-P", "--source-property"},
            paramLabel = "KEY=VALUE",
            description = "A setting of Iceberg's REST client for the source, such as warehouse. "
                    + "Its token and credential can also come from MONODON_SOURCE_TOKEN and MONODON_SOURCE_CREDENTIAL.")
    private Map<String, String> sourceProperties = new HashMap<>();

    @Option(names = "--dry-run", description = "Shows what would be registered, and changes nothing.")
    private boolean dryRun;

    @Mixin
    private Connection connection = new Connection();

    @Override
    public Integer call() throws IOException {
        var migration = new Migration(new MigrationTarget(connection.open()), dryRun, System.out);
        Settings.checkNoPassword("The source", source);
        if (source.matches("https?://.*")) {
            try (var catalog = new CatalogSource(source, sourceProperties)) {
                return migration.run(catalog.items(into == null ? Name.ROOT : Name.of(into))) ? 0 : 1;
            }
        }
        return migration.run(FolderSource.items(source, into)) ? 0 : 1;
    }
}
