package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.client.Client;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The options that a feed and a diff share.
final class Comparison {
    static final String VERSION = "A number, a tag, a release, a branch, or BRANCH@NUMBER.";

    @Option(names = "--to", paramLabel = "VERSION", description = "The newest unless given.")
    private @Nullable String to;

    @Option(names = "--columns", split = ",", paramLabel = "COLUMN", description = "All unless given.")
    private @Nullable List<String> columns;

    @Option(names = "--where", paramLabel = "SQL", description = "A filter, which is applied to each version.")
    private @Nullable String filter;

    ObjectNode toBody() {
        return Client.object().put("to", to).putPOJO("columns", columns).put("filter", filter);
    }

    static String describe(JsonNode counts) {
        return "%,d inserted, %,d updated, %,d deleted"
                .formatted(
                        counts.path("inserted").asLong(),
                        counts.path("updated").asLong(),
                        counts.path("deleted").asLong());
    }
}
