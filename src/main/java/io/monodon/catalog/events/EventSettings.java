package io.monodon.catalog.events;

import io.monodon.base.ErrorCode;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/// What the operator has set.
///
/// @param kafka the properties of a Kafka producer, or none
public record EventSettings(Duration retention, WebhookOrigins webhooks, Map<String, String> kafka) {
    private static final String KAFKA = "MONODON_KAFKA_";

    public static EventSettings of(Duration retention, Map<String, String> environment) {
        if (retention.isZero()) {
            throw ErrorCode.INVALID_INPUT.error("MONODON_EVENT_RETENTION must be more than 0");
        }
        var kafka = new HashMap<String, String>();
        environment.forEach((name, value) -> {
            if (name.startsWith(KAFKA) && !value.isEmpty()) {
                kafka.put(
                        name.substring(KAFKA.length()).toLowerCase(Locale.ROOT).replace('_', '.'), value);
            }
        });
        return new EventSettings(
                retention, WebhookOrigins.parse(environment.getOrDefault(WebhookOrigins.SETTING, "")), kafka);
    }

    /// Without Kafka's properties, which may hold a password.
    @Override
    public String toString() {
        return retention + " " + webhooks;
    }
}
