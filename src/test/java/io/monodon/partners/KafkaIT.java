package io.monodon.partners;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.testing.EventPages;
import io.monodon.testing.Ids;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A sink on a real broker, which comes up only after the events have happened.
@Tag("partner")
class KafkaIT {
    private static final int PARTITIONS = 3;

    private final String broker = "127.0.0.1:" + Server.freePort();

    @Test
    void eachTablesEventsReachOnePartitionInOrder(@TempDir Path folder) throws IOException, InterruptedException {
        Path settings = Files.writeString(folder.resolve("kafka.properties"), """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@%2$s
                controller.listener.names=CONTROLLER
                listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
                log.dirs=%3$s
                num.partitions=%4$d
                """.formatted(
                        broker, "127.0.0.1:" + Server.freePort(), folder.resolve("logs"), PARTITIONS));
        Process format =
                kafka("kafka.tools.StorageTool", "format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + settings);
        try (Server server = Server.start(Map.of("MONODON_KAFKA_BOOTSTRAP_SERVERS", broker))) {
            assertThat(format.waitFor()).as("see target/partners/kafka.log").isZero();
            Sandbox.post(
                            server.request(),
                            "/api/v1/sinks",
                            Map.of("name", "k", "topic", "changes", "types", List.of("entry", "table")))
                    .then()
                    .statusCode(200);
            Sandbox sandbox = Sandbox.create(server).withoutMaintenance();
            for (String table : List.of("a", "b", "c")) {
                sandbox.createLance(table);
                sandbox.lance(server.request(), table, "insert", Ids.upload(3, 4))
                        .then()
                        .statusCode(200);
            }
            List<JsonNode> events = EventPages.all(server::request, "type=entry&type=table");

            Process running = kafka("kafka.Kafka", settings.toString());
            try {
                await().atMost(Duration.ofMinutes(3))
                        .until(() -> server.request()
                                        .get("/api/v1/sinks/k")
                                        .jsonPath()
                                        .getLong("position")
                                >= events.getLast().path("id").asLong());
                assertThat(events).hasSize(10);
                assertThat(EventPages.byEntry(consume())).isEqualTo(EventPages.byEntry(events));
            } finally {
                running.destroyForcibly().waitFor();
            }
        }
    }

    private List<JsonNode> consume() throws IOException {
        var events = new ArrayList<JsonNode>();
        try (var consumer = new KafkaConsumer<>(
                Map.<String, Object>of("bootstrap.servers", broker),
                new StringDeserializer(),
                new StringDeserializer())) {
            List<TopicPartition> partitions = IntStream.range(0, PARTITIONS)
                    .mapToObj(number -> new TopicPartition("changes", number))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            long count = consumer.endOffsets(partitions).values().stream().reduce(0L, Long::sum);
            while (events.size() < count) {
                for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofSeconds(1))) {
                    JsonNode event = new ObjectMapper().readTree(record.value());
                    assertThat(record.key()).isEqualTo(event.at("/data/uuid").asText());
                    assertThat(record.headers().lastHeader("content-type").value())
                            .asString(UTF_8)
                            .startsWith("application/cloudevents+json");
                    events.add(event);
                }
            }
        }
        return events;
    }

    private static Process kafka(String... words) throws IOException {
        var command = new ArrayList<>(List.of(
                System.getProperty("java.home") + "/bin/java",
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                Files.readString(SqlEngine.INSTALLED.resolve("kafka.classpath"))));
        Collections.addAll(command, words);
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(SqlEngine.INSTALLED.resolve("kafka.log").toFile())
                .start();
    }
}
