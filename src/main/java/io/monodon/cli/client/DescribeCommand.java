package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "describe", description = "Shows a namespace, table or view, with a table's columns and indexes.")
public final class DescribeCommand extends ClientCommand {
    @Parameters(paramLabel = "ID", description = ID)
    private String id;

    @Override
    void run(Client api) throws IOException {
        var entry = (ObjectNode) api.get("/api/v1/entries/" + Routes.escape(id));
        if (entry.path("kind").asText().matches("(lance|iceberg)_table")) {
            entry.setAll((ObjectNode) api.get("/api/v1/tables/" + Routes.escape(id)));
        }
        answer(entry, () -> {
            var text = new StringBuilder();
            for (String field :
                    List.of("id", "kind", "location", "version", "rows", "protected", "properties", "privileges")) {
                if (entry.has(field)) {
                    text.append("%-11s %s\n".formatted(field, Cells.of(entry.get(field))));
                }
            }
            JsonNode written = entry.path("bytes_written");
            if (written.isObject()) {
                text.append("written     %,d bytes by users, %,d by upkeep\n"
                        .formatted(
                                written.path("by_users").asLong(),
                                written.path("by_upkeep").asLong()));
            }
            section(text, entry.path("columns"), "name", "type", "nullable");
            section(text, entry.path("indexes"), "name", "kind", "column", "indexed_rows", "unindexed_rows", "recall");
            return text.toString().stripTrailing();
        });
    }

    private static void section(StringBuilder text, JsonNode rows, String... fields) {
        if (!rows.isEmpty()) {
            text.append('\n').append(Cells.table(List.of(fields), rows, false)).append('\n');
        }
    }
}
