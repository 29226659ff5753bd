package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.ErrorCode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "embed",
        description = "Embeds a computed column, or a view, again with another model. Searches stay right meanwhile.")
public final class EmbedCommand extends TableCommand {
    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "COLUMN",
            description = "A computed column. Leave it out for a view.")
    private @Nullable String column;

    @Option(
            names = "--model",
            paramLabel = "NAME",
            description = "The column's new model. By default the one that it names, as it is now.")
    private @Nullable String model;

    @Option(names = "--branch", paramLabel = "NAME", description = "The column's branch.")
    private @Nullable String branch;

    @Option(
            names = "--query",
            paramLabel = "SQL",
            description = "The view's new query. By default the one that it has.")
    private @Nullable String query;

    @Option(names = "--detach", description = "Does not wait for the job.")
    private boolean detach;

    @Override
    void run(Client api) throws IOException, InterruptedException {
        if (column == null ? model != null || branch != null : query != null) {
            throw ErrorCode.INVALID_INPUT.error("--model and --branch go with a column, and --query with a view");
        }
        ObjectNode body = Client.object();
        JsonNode job = column == null
                ? api.put("/api/v1/materialized-views/" + Routes.escape(table), body.put("query", query))
                : api.post(
                        Routes.admin("tables", table, "embed"),
                        body.put("column", column).put("model", model).put("branch", branch));
        follow(api, jobOf(job), detach);
    }
}
