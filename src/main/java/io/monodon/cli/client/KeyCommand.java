package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "key",
        description = "Makes an API key for a service, and the service if it is new. The key is shown only once.")
public final class KeyCommand extends ClientCommand {
    @Parameters(paramLabel = "SERVICE", description = "As in service:etl.")
    private String service;

    @Override
    void run(Client api) throws IOException {
        String route = "/api/v1/subjects/" + Routes.escape(service.contains(":") ? service : "service:" + service);
        var _ = api.call("PUT", route);
        JsonNode key = api.post(route + "/keys", Client.object());
        answer(key, () -> key.path("secret").asText());
    }
}
