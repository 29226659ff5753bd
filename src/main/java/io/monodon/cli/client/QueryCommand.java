package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "query",
        description =
                "Shows rows of a Lance table by filter, text, vector or meaning. Text with one of the others is a hybrid search.")
public final class QueryCommand extends TableCommand {
    @Option(names = "--where", paramLabel = "SQL", description = "A filter.")
    private @Nullable String filter;

    @Option(names = "--text", paramLabel = "WORDS", description = "Words to search for.")
    private @Nullable String text;

    @Option(
            names = "--about",
            paramLabel = "TEXT",
            description = "Text to embed with the column's own model and search by.")
    private @Nullable String about;

    @Option(names = "--vector", split = ",", paramLabel = "NUMBER", description = "A vector to search by.")
    private @Nullable List<Float> vector;

    @Option(names = "--like", paramLabel = "SQL", description = "A filter for one row, whose vector to search by.")
    private @Nullable String like;

    @Option(names = "--vector-column", paramLabel = "COLUMN", description = "Needed if there are several.")
    private @Nullable String vectorColumn;

    @Option(names = "--columns", split = ",", paramLabel = "COLUMN", description = "All unless given.")
    private @Nullable List<String> columns;

    @Option(names = "--limit", defaultValue = "10", description = "Default: ${DEFAULT-VALUE}")
    private long limit;

    @Option(names = "--offset", description = "How many rows to pass over.")
    private long offset;

    @Option(names = "--plan", description = "Also shows how the query ran.")
    private boolean plan;

    @Option(names = "--as", paramLabel = "SUBJECT", description = "Shows an administrator what this subject would get.")
    private @Nullable String subject;

    @Mixin
    private Version version = new Version();

    @Override
    void run(Client api) throws IOException {
        ObjectNode body = version.toBody()
                .putPOJO("columns", columns)
                .put("filter", filter)
                .put("limit", limit)
                .put("offset", offset);
        if (text != null) {
            body.putObject("text").put("query", text);
        }
        if (about != null || vector != null || like != null) {
            body.putObject("vector")
                    .put("text", about)
                    .putPOJO("values", vector)
                    .put("like", like)
                    .put("column", vectorColumn);
        }
        JsonNode page = api.post(
                Routes.admin("tables", table, subject == null ? "search" : "search?as=" + Routes.escape(subject)),
                body);
        List<String> names = page.path("columns")
                .valueStream()
                .map(column -> column.path("name").asText())
                .toList();
        String steps = plan ? "\n\n" + Cells.lines(page.path("plan").asText().lines()) : "";
        answer(page, () -> Cells.table(names, page.path("rows"), true) + steps);
    }
}
