package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "list", aliases = "ls", description = "Lists the namespaces, tables and views in a namespace.")
public final class ListCommand extends ClientCommand {
    @Parameters(paramLabel = "NAMESPACE", defaultValue = "$$", description = "The root unless given.")
    private String namespace;

    @Option(
            names = {"-r", "--recursive"},
            description = "Also lists what is in each namespace below.")
    private boolean recursive;

    @Override
    void run(Client api) throws IOException {
        answerRows(below(api, namespace), "id", "kind");
    }

    private List<JsonNode> below(Client api, String id) {
        var found = new ArrayList<JsonNode>();
        for (JsonNode child : api.all(Routes.admin("entries", id, "children?limit=1000"))) {
            found.add(child);
            if (recursive && child.path("kind").asText().equals("namespace")) {
                found.addAll(below(api, child.path("id").asText()));
            }
        }
        return found;
    }
}
