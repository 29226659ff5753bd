package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.ErrorCode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "merge", description = "Gives main the rows and the added columns of a branch, in one commit.")
public final class MergeCommand extends TableCommand {
    @Parameters(index = "1", paramLabel = "BRANCH", description = "The branch to merge.")
    private String branch = "";

    @Option(names = "--at", paramLabel = "VERSION", description = "Its version. The newest unless given.")
    private @Nullable Long version;

    @Option(
            names = "--on-conflict",
            paramLabel = "main|branch",
            description = "Which side wins a row that both have changed. Without it, such a row fails the merge.")
    private @Nullable String winner;

    @Option(names = "--check", paramLabel = "SQL", description = "A query that must give no row of the merged table.")
    private @Nullable List<String> checks;

    @Option(names = "--dry-run", description = "Does all but commit, and fails if the merge would.")
    private boolean dryRun;

    @Override
    void run(Client api) throws IOException, InterruptedException {
        ObjectNode body = Client.object()
                .put("from_branch", branch)
                .put("from_version", version)
                .put("on_conflict", winner)
                .putPOJO("checks", checks)
                .put("dry_run", dryRun);
        JsonNode job = awaitEnd(api, jobOf(api.post(Routes.admin("tables", table, "merge"), body)));
        JsonNode result = job.path("result");
        if (result.isObject()) {
            answer(job, () -> describe(result));
        }
        checkDone(job);
        if (!Set.of("merged", "ready", "up_to_date")
                .contains(result.path("status").asText())) {
            throw ErrorCode.INVALID_STATE.error("The merge would fail");
        }
    }

    private static String describe(JsonNode result) {
        var lines = new ArrayList<String>();
        String counts = Comparison.describe(result.path("counts"));
        lines.add(
                switch (result.path("status").asText()) {
                    case "merged" ->
                        "Merged as version " + result.path("version").asText() + ": " + counts;
                    case "ready" -> "Ready to merge: " + counts;
                    case "up_to_date" -> "Main has all that the branch has changed";
                    default -> "Not merged";
                });
        result.path("added_columns").forEach(column -> lines.add("Column added: " + column.asText()));
        result.path("refusals")
                .forEach(refusal -> lines.add(refusal.path("message").asText()));
        for (JsonNode failed : result.path("failed_checks")) {
            lines.add("Check " + failed.path("check") + " "
                    + failed.path("message").asText());
        }
        JsonNode conflicts = result.path("conflicts");
        return Cells.lines(lines.stream())
                + (conflicts.isEmpty()
                        ? ""
                        : "\n\nRows that both have changed: " + result.path("conflict_count") + "\n"
                                + Cells.table(List.of("main", "branch", "row"), conflicts, false));
    }
}
