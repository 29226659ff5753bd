package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "limits", description = "Shows or sets how much a subject may ask of each server.")
public final class LimitsCommand extends ClientCommand {
    @Parameters(paramLabel = "SUBJECT", description = "As in service:etl, user:NAME, group:ml or role:analyst.")
    private String subject;

    @Option(names = "--requests-per-second", description = "The most requests a second." + Bounds.NONE)
    private @Nullable String requests;

    @Option(names = "--concurrent-requests", description = "The most requests at once." + Bounds.NONE)
    private @Nullable String concurrent;

    @Option(names = "--embedded-tokens-per-minute", description = "The most tokens to embed a minute." + Bounds.NONE)
    private @Nullable String tokens;

    @Override
    void run(Client api) throws IOException {
        String route = Routes.admin("subjects", subject, "limits");
        // A user or a group can be given limits before it is first seen.
        new Bounds(api.find(route).orElseGet(Client::object).path("own"))
                .with("requests_per_second", requests)
                .with("concurrent_requests", concurrent)
                .with("embedded_tokens_per_minute", tokens)
                .putIfChanged(api, route);
        JsonNode limits = api.get(route);
        List<JsonNode> rows = Stream.of("own", "effective")
                .<JsonNode>map(
                        which -> limits.path(which).<ObjectNode>deepCopy().put("limits", which))
                .toList();
        answer(
                limits,
                () -> Cells.table(
                        List.of("limits", "requests_per_second", "concurrent_requests", "embedded_tokens_per_minute"),
                        rows,
                        false));
    }
}
