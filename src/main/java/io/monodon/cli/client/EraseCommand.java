package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "erase",
        description =
                "Removes rows from the files of a table and of its views, exports and clones, with their history.")
public final class EraseCommand extends TableCommand {
    @Parameters(index = "1", paramLabel = "FILTER", description = "The rows to erase, in SQL.")
    private String filter;

    @Option(names = "--branch", paramLabel = "NAME", description = "A branch of a Lance table.")
    private @Nullable String branch;

    @Option(names = "--dry-run", description = "Only counts the rows and names the blockers.")
    private boolean dryRun;

    @Override
    void run(Client api) throws IOException, InterruptedException {
        ObjectNode body =
                Client.object().put("filter", filter).put("branch", branch).put("dry_run", dryRun);
        JsonNode job = await(api, jobOf(api.post(Routes.admin("entries", table, "erase"), body)));
        JsonNode result = job.path("result");
        var lines = new ArrayList<String>();
        lines.add("%s %s rows of %s".formatted(dryRun ? "Would erase" : "Erased", result.path("rows"), table));
        for (JsonNode made : result.path("followed")) {
            lines.add("and %s of %s"
                    .formatted(made.path("rows"), made.path("table").asText()));
        }
        result.path("blockers").forEach(blocker -> lines.add("Blocked by " + blocker.asText()));
        answer(job, () -> Cells.lines(lines.stream()));
    }
}
