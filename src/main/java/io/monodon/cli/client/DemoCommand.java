package io.monodon.cli.client;

import static java.util.Objects.requireNonNull;

import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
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
        var _ = api.upload(Routes.admin("tables", animals, "import?name=animals.jsonl"), output -> {
            try (InputStream rows = requireNonNull(DemoCommand.class.getResourceAsStream("animals.jsonl"))) {
                rows.transferTo(output);
            }
        });
        finish(api, Routes.admin("tables", animals, "export"), Map.of("to", namespace + ".field_guide"));
        var embedding = Map.of("name", "embedding", "computed", "embed(description, 'minilm')");
        var _ = api.post(Routes.lance(animals, "add_columns"), Map.of("new_columns", List.of(embedding)));
        finish(api, Routes.lance(animals, "backfill_column"), Map.of("column", "embedding"));
        finish(api, Routes.lance(animals, "create_index"), Map.of("column", "description", "index_type", "FTS"));
        var _ = api.upload(Routes.admin("tables", pictures, "import?format=files"), Pictures::writeArchive);

        answer(Map.of("namespace", namespace), () -> """
                The namespace %1$s now holds the Lance tables animals and pictures, and the Iceberg table field_guide. Try:

                  monodon query %1$s.animals --about 'a whale with a long tooth' --columns name,description --limit 3

                The console is at %2$s""".formatted(namespace, api.url()));
    }

    private static void finish(Client api, String route, Object body) throws InterruptedException {
        var _ = await(api, jobOf(api.post(route, body)));
    }
}
