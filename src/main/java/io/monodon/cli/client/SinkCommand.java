package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.base.ErrorCode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sink",
        description = "Lists the sinks that events are sent to, or makes, pauses, resumes or deletes one.")
public final class SinkCommand extends ClientCommand {
    @Parameters(arity = "0..1", paramLabel = "NAME")
    private @Nullable String name;

    @ArgGroup
    private Change change = new Change();

    @Option(names = "--in", paramLabel = "ID", description = "A new sink gets only the events at or below it.")
    private @Nullable String entry;

    @Option(names = "--type", split = ",", description = "A new sink gets only these, such as table.committed or job.")
    private @Nullable List<String> types;

    @Option(names = "--after", paramLabel = "EVENT", description = "Where a new or resumed sink goes on from.")
    private @Nullable String after;

    private static final class Change {
        @Option(names = "--webhook", paramLabel = "URL", description = "Makes a webhook, and prints its secret once.")
        @Nullable
        String url;

        @Option(names = "--topic", description = "Makes a sink that writes to this Kafka topic.")
        @Nullable
        String topic;

        @Option(names = "--pause")
        boolean pause;

        @Option(names = "--resume", description = "Also has a failing sink tried at once.")
        boolean resume;

        @Option(names = "--delete")
        boolean delete;
    }

    @Override
    void run(Client api) throws IOException {
        boolean making = change.url != null || change.topic != null;
        if (!making && (entry != null || types != null || (after != null && !change.resume))) {
            throw ErrorCode.INVALID_INPUT.error("--in and --type are for a new sink, and --after also for --resume");
        }
        if (name == null) {
            if (making || change.pause || change.resume || change.delete) {
                throw ErrorCode.INVALID_INPUT.error("Name the sink");
            }
            JsonNode sinks = api.get("/api/v1/sinks").path("items");
            answer(sinks, () -> table(sinks));
            return;
        }
        String route = "/api/v1/sinks/" + Routes.escape(name);
        if (change.delete) {
            var _ = api.call("DELETE", route);
            answer(Map.of("deleted", name), () -> Cells.plain("Deleted the sink " + name));
            return;
        }
        JsonNode sink = making ? create(api) : update(api, route);
        answer(sink, () -> sink.has("secret") ? sink.path("secret").asText() : table(List.of(sink)));
    }

    private JsonNode create(Client api) {
        return api.post(
                "/api/v1/sinks",
                Client.object()
                        .put("name", name)
                        .put("url", change.url)
                        .put("topic", change.topic)
                        .put("entry", entry)
                        .put("after", after)
                        .putPOJO("types", types));
    }

    private JsonNode update(Client api, String route) {
        if (change.resume) {
            return api.post(
                    route + "/resume" + (after == null ? "" : "?after=" + Routes.escape(after)), Client.object());
        }
        return change.pause ? api.post(route + "/pause", Client.object()) : api.get(route);
    }

    private static String table(Iterable<JsonNode> sinks) {
        return Cells.table(
                List.of("name", "url", "topic", "entry", "state", "position", "missed", "error"), sinks, false);
    }
}
