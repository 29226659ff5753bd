package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import io.monodon.model.Name;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "quota", description = "Shows or sets the quota of a namespace.")
public final class QuotaCommand extends ClientCommand {
    @Parameters(paramLabel = "ID", description = ID + " The root is $$.")
    private String id;

    @Option(names = "--bytes", description = "The most that it may store, as in 500G." + Bounds.NONE)
    private @Nullable String bytes;

    @Option(names = "--tables", description = "The most tables and views that it may have." + Bounds.NONE)
    private @Nullable String tables;

    @Override
    void run(Client api) throws IOException {
        JsonNode own = quotas(api)
                .valueStream()
                .filter(quota -> Name.fromString(quota.path("on").asText()).equals(Name.fromString(id)))
                .<JsonNode>map(quota -> quota.<ObjectNode>deepCopy().without("on"))
                .findFirst()
                .orElseGet(Client::object);
        new Bounds(own)
                .with("max_bytes", bytes)
                .with("max_tables", tables)
                .putIfChanged(api, Routes.admin("entries", id, "quota"));
        answerRows(quotas(api), "on", "max_bytes", "max_tables");
    }

    private JsonNode quotas(Client api) {
        return api.get(Routes.admin("entries", id, "usage")).path("quotas");
    }
}
