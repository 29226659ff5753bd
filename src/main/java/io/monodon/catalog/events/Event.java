package io.monodon.catalog.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.UUID;

/// One event of the log.
///
/// @param entry what it is about
/// @param json a CloudEvent in its JSON format
public record Event(long position, UUID entry, @JsonValue ObjectNode json) {
    static final String MEDIA_TYPE = "application/cloudevents+json; charset=UTF-8";

    byte[] bytes() {
        return json.toString().getBytes(UTF_8);
    }
}
