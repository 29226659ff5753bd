package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "usage", description = "Shows what a table or a namespace takes in storage, and what keeps it there.")
public final class UsageCommand extends ClientCommand {
    @Parameters(arity = "0..1", paramLabel = "ID", defaultValue = "$$", description = ID + " Default: the root.")
    private String id;

    @Option(names = "--fresh", description = "Counts every table anew.")
    private boolean fresh;

    @Override
    void run(Client api) throws IOException {
        JsonNode usage = api.get(Routes.admin("entries", id, "usage?fresh=" + fresh));
        answer(
                usage,
                () -> String.join(
                                "\n\n",
                                Cells.table(
                                        List.of(
                                                "tables",
                                                "rows",
                                                "files",
                                                "live_bytes",
                                                "stored_bytes",
                                                "stale_tables"),
                                        List.of(usage),
                                        false),
                                "Bytes beyond the live ones, held by:\n"
                                        + Cells.table(
                                                List.of(
                                                        "tags",
                                                        "branches",
                                                        "clones",
                                                        "history",
                                                        "dropped_tables",
                                                        "other"),
                                                List.of(usage.path("held_by")),
                                                false))
                        + section("Quotas", usage.path("quotas"), "on", "max_bytes", "max_tables")
                        + section(
                                "Largest tables",
                                usage.path("largest"),
                                "id",
                                "stored_bytes",
                                "live_bytes",
                                "dropped"));
    }

    private static String section(String title, JsonNode rows, String... fields) {
        return rows.isEmpty() ? "" : "\n\n" + title + ":\n" + Cells.table(List.of(fields), rows, false);
    }
}
