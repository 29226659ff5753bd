package io.monodon.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.client.Client;
import io.monodon.testing.EventPages;
import io.monodon.testing.Receiver;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;

/// A reader and a webhook that follow the workload's events through the faults.
final class EventChecks {
    private static final String PATH = "/faults";

    private final Sandbox sandbox;
    private final Receiver webhook;
    private final List<JsonNode> read = new ArrayList<>();
    private String after = "0";

    EventChecks(Sandbox sandbox, Receiver webhook) {
        this.sandbox = sandbox;
        this.webhook = webhook;
        webhook.answer(PATH, _ -> ThreadLocalRandom.current().nextInt(200) == 0 ? 503 : 204);
        Map<String, String> sink =
                Map.of("name", "faults", "url", webhook.origin() + PATH, "entry", sandbox.name(), "after", after);
        Sandbox.post(sandbox.server().request(), "/api/v1/sinks", sink).then().statusCode(200);
    }

    /// Goes on from where the last call ended, on any server. Returns false at the log's end.
    synchronized boolean readOn(Server server) {
        JsonNode page;
        try {
            page = new Client(server.url(), server.key(), false, Duration.ofSeconds(10), Duration.ofMinutes(2))
                    .get("/api/v1/events?wait=1&entry=" + sandbox.name() + "&after=" + after);
        } catch (MonodonException e) {
            assertThat(e.code()).as(e.getMessage()).isEqualTo(ErrorCode.UNAVAILABLE);
            return true;
        }
        page.path("items").forEach(read::add);
        after = page.path("next").asText();
        return !page.path("items").isEmpty();
    }

    /// Returns the number of events.
    ///
    /// @param newest the last version that upstream Lance finds of `t`
    synchronized int checkAgainst(long newest) {
        Server server = sandbox.server();
        List<JsonNode> log = EventPages.all(server::request, "entry=" + sandbox.name());
        while (readOn(server)) {
            // The reader catches up.
        }
        assertThat(read.stream().limit(log.size()))
                .as("what was read during the faults")
                .isEqualTo(log);
        assertThat(log.stream()
                        .filter(event -> event.path("type").asText().startsWith("io.monodon.table.")
                                && event.path("subject").asText().equals(sandbox.id("t")))
                        .map(event -> event.at("/data/version").asLong()))
                .as("one event for each version, and none for any other")
                .isEqualTo(LongStream.rangeClosed(1, newest).boxed().toList());
        await("the webhook")
                .atMost(Duration.ofMinutes(3))
                .untilAsserted(() -> assertThat(EventPages.byEntry(webhook.taken(PATH).stream()
                                .filter(event -> event.path("id").asLong()
                                        <= log.getLast().path("id").asLong())
                                .toList()))
                        .isEqualTo(EventPages.byEntry(log)));
        return log.size();
    }
}
