package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "events", description = "Prints events, oldest first, one on each line.")
public final class EventsCommand extends ClientCommand {
    private static final Duration RECONNECTING = Duration.ofSeconds(1);
    private static final Set<String> COMMON_FIELDS = Set.of("id", "uuid", "kind");

    @Parameters(arity = "0..1", paramLabel = "ID", defaultValue = "$$", description = "Only the events at or below it.")
    private String entry;

    @Option(
            names = "--after",
            paramLabel = "EVENT",
            description = "An event's id, or now. Default: the oldest that is kept, or now with --follow")
    private @Nullable String after;

    @Option(names = "--type", split = ",", description = "Only these, such as table.committed or job.")
    private List<String> types = List.of();

    @Option(names = "--follow", description = "Waits for more, also while the server is away.")
    private boolean follow;

    @Override
    void run(Client api) throws IOException, InterruptedException {
        String route = "/api/v1/events?limit=1000&entry=" + Routes.escape(entry)
                + types.stream().map(type -> "&type=" + Routes.escape(type)).collect(Collectors.joining());
        String start = after == null && follow ? "now" : after;
        JsonNode page = print(api.get(route + (start == null ? "" : "&after=" + Routes.escape(start))));
        // The reader of a pipe may have left.
        while ((follow || page.path("more").asBoolean()) && !System.out.checkError()) {
            try {
                page = print(api.get(route + "&after=" + page.path("next").asText() + (follow ? "&wait=30" : "")));
            } catch (MonodonException e) {
                if (!follow || (e.code() != ErrorCode.UNAVAILABLE && e.code() != ErrorCode.OVERLOADED)) {
                    throw e;
                }
                Thread.sleep(RECONNECTING);
            }
        }
    }

    private JsonNode print(JsonNode page) throws IOException {
        for (JsonNode event : page.path("items")) {
            answer(event, () -> line(event));
        }
        return page;
    }

    private static String line(JsonNode event) {
        Stream<String> head = Stream.of("id", "time", "type", "subject").map(field -> Cells.of(event.path(field)));
        Stream<String> details = event.path("data")
                .propertyStream()
                .filter(field -> !COMMON_FIELDS.contains(field.getKey()))
                .map(field -> field.getKey() + "=" + Cells.of(field.getValue()));
        return Stream.concat(head, details).collect(Collectors.joining("  "));
    }
}
