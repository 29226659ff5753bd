package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "diff", description = "Counts what has changed between two versions of a table, with some of the rows.")
public final class DiffCommand extends TableCommand {
    @Parameters(index = "1", paramLabel = "FROM", description = Comparison.VERSION)
    private String from = "";

    @Mixin
    private Comparison comparison = new Comparison();

    @Option(names = "--samples", paramLabel = "ROWS", description = "Of each kind of change. Default: 5")
    private @Nullable Integer samples;

    @Override
    void run(Client api) throws IOException {
        JsonNode diff = api.post(
                Routes.admin("tables", table, "diff"),
                comparison.toBody().put("from", from).put("samples", samples));
        var lines = new ArrayList<String>();
        lines.add("From %s to %s: %s"
                .formatted(
                        diff.path("from").asText(),
                        diff.path("to").asText(),
                        Comparison.describe(diff.path("counts"))));
        for (JsonNode column : diff.path("schema_changes")) {
            lines.add("Column " + column.path("change").asText() + ": "
                    + Stream.of(column.path("before"), column.path("after"))
                            .filter(JsonNode::isObject)
                            .map(side -> side.path("name").asText() + " "
                                    + side.path("type").asText())
                            .collect(Collectors.joining(" -> ")));
        }
        List<String> names = diff.path("columns").findValuesAsText("name");
        JsonNode rows = diff.path("samples");
        answer(
                diff,
                () -> Cells.lines(lines.stream()) + (rows.isEmpty() ? "" : "\n\n" + Cells.table(names, rows, true)));
    }
}
