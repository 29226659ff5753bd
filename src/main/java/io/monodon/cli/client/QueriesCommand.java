package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "queries", description = "Shows the query log, with the indexes that would help.")
public final class QueriesCommand extends ClientCommand {
    @Parameters(arity = "0..1", paramLabel = "ID", description = "Only this table, or the tables of this namespace.")
    private @Nullable String within;

    @Option(
            names = "--order",
            defaultValue = "costliest",
            description = "latest, slowest, costliest or largest. Default: ${DEFAULT-VALUE}")
    private String order;

    @Option(names = "--caller", description = "As in service:etl.")
    private @Nullable String caller;

    @Option(names = "--since", description = "As in 2027-01-31T12:00:00Z.")
    private @Nullable String since;

    @Option(names = "--limit", defaultValue = "20", description = "Default: ${DEFAULT-VALUE}")
    private int limit;

    @Override
    void run(Client api) throws IOException {
        JsonNode queries = api.get("/api/v1/queries?limit=" + limit
                        + Routes.parameter("order", order)
                        + Routes.parameter("within", within)
                        + Routes.parameter("caller", caller)
                        + Routes.parameter("since", since))
                .path("items");
        List<JsonNode> advice = queries.valueStream()
                .flatMap(query -> query.path("suggested_indexes").valueStream())
                .distinct()
                .toList();
        answer(
                queries,
                () -> Cells.table(
                                List.of(
                                        "caller",
                                        "tables",
                                        "outcome",
                                        "count",
                                        "total_ms",
                                        "max_ms",
                                        "rows",
                                        "bytes",
                                        "text"),
                                queries,
                                false)
                        + (advice.isEmpty()
                                ? ""
                                : "\n\nIndexes that would help, for 'monodon index':\n"
                                        + Cells.table(
                                                List.of("table", "column", "index_type", "distance_type"),
                                                advice,
                                                false)));
    }
}
