package io.monodon.cli.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.app.Settings;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "optimize",
        description =
                "Maintains a Lance or Iceberg table now: compacts it, updates its indexes and removes what has expired.")
public final class OptimizeCommand extends TableCommand {
    @Option(
            names = "--steps",
            split = ",",
            paramLabel = "STEP",
            description =
                    "Some of compact, update_indexes, retrain_indexes, rewrite_manifests, expire_versions and remove_orphans.")
    private @Nullable List<String> steps;

    @Option(
            names = "--keep-for",
            paramLabel = "PERIOD",
            description = "How long versions are kept, such as 7d or 1h, in place of the table's policy.")
    private @Nullable String keepFor;

    @Option(names = "--dry-run", description = "Only counts what would be removed.")
    private boolean dryRun;

    @Option(names = "--detach", description = "Does not wait for the job.")
    private boolean detach;

    @Override
    void run(Client api) throws IOException, InterruptedException {
        ObjectNode body = Client.object().putPOJO("steps", steps).put("dry_run", dryRun);
        String period =
                keepFor == null ? null : Settings.period("--keep-for", keepFor).toString();
        body.putObject("policy").put("keep_for", period);
        follow(api, jobOf(api.post(Routes.admin("entries", table, "maintain"), body)), detach);
    }
}
