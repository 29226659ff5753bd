package io.monodon.cli.client;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "demo", description = "Fills a namespace with a small sample of both formats. It needs no network.")
public final class DemoCommand extends ClientCommand {
    @Parameters(paramLabel = "NAMESPACE", defaultValue = "demo", description = "Default: ${DEFAULT-VALUE}")
    private String namespace;

    @Override
    void run(Client api) throws IOException, InterruptedException {
        String animals = namespace + ".animals";
        String pictures = namespace + ".pictures";
        var _ = api.upload(route(animals, "import?name=animals.jsonl"), output -> {
            try (InputStream rows = requireNonNull(DemoCommand.class.getResourceAsStream("animals.jsonl"))) {
                rows.transferTo(output);
            }
        });
        var _ = await(
                api,
                api.post(route(animals, "export"), Client.object().put("to", namespace + ".field_guide"))
                        .path("id")
                        .asText());

        ObjectNode embedding = Client.object();
        embedding
                .putArray("new_columns")
                .addObject()
                .put("name", "embedding")
                .put("computed", "embed(description, 'minilm')");
        var _ = api.post(Routes.lance(animals, "add_columns"), embedding);
        var _ = await(
                api,
                api.post(
                                Routes.lance(animals, "backfill_column"),
                                Client.object().put("column", "embedding"))
                        .path("job_id")
                        .asText());
        var _ = await(
                api,
                api.post(
                                Routes.lance(animals, "create_index"),
                                Client.object().put("column", "description").put("index_type", "FTS"))
                        .path("job_id")
                        .asText());
        var _ = api.upload(route(pictures, "import?format=files"), Pictures::writeArchive);

        answer(Map.of("namespace", namespace), () -> """
                The namespace %1$s now holds the Lance tables animals and pictures, and the Iceberg table field_guide. Try:

                  monodon query %1$s.animals --about 'a whale with a long tooth' --columns name,description --limit 3

                The console is at %2$s""".formatted(namespace, api.url()));
    }

    private static String route(String table, String rest) {
        return "/api/v1/tables/" + Routes.escape(table) + "/" + rest;
    }
}
