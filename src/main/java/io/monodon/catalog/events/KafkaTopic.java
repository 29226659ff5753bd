package io.monodon.catalog.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.base.ErrorCode;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/// Writes each event as a structured CloudEvent. Its key is the entry's UUID, so a table stays in one partition.
final class KafkaTopic implements Destination {
    /// What delivery rests on, which the operator's properties do not change. A send ends within [#TIMEOUT].
    private static final Map<String, String> FIXED = Map.of(
            "acks", "all",
            "linger.ms", "0",
            "max.block.ms", "4000",
            "request.timeout.ms", "5000",
            "delivery.timeout.ms", "6000");

    private final String topic;
    private final KafkaProducer<String, byte[]> producer;

    KafkaTopic(Map<String, String> cluster, String topic) {
        check(cluster, topic);
        this.topic = topic;
        var properties = new HashMap<String, Object>(cluster);
        properties.putAll(FIXED);
        producer = new KafkaProducer<>(properties, new StringSerializer(), new ByteArraySerializer());
    }

    static void check(Map<String, String> cluster, String topic) {
        if (!topic.matches("(?!__|\\.\\.?$)[\\w.-]{1,249}")) {
            throw ErrorCode.INVALID_INPUT.error(
                    "'topic' must be up to 249 letters, digits, dots, dashes and underscores, and not begin with __");
        }
        if (!cluster.containsKey("bootstrap.servers")) {
            throw ErrorCode.INVALID_INPUT.error(
                    "There is no Kafka cluster: the operator has not set MONODON_KAFKA_BOOTSTRAP_SERVERS");
        }
    }

    @Override
    public void send(Event event) throws IOException, InterruptedException {
        var record = new ProducerRecord<>(topic, event.entry().toString(), event.bytes());
        record.headers().add("content-type", Event.MEDIA_TYPE.getBytes(UTF_8));
        try {
            var _ = producer.send(record).get();
        } catch (ExecutionException e) {
            throw new IOException("Kafka did not take the event: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
