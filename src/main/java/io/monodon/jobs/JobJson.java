package io.monodon.jobs;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import jakarta.inject.Singleton;
import java.io.UncheckedIOException;

/// The specs and results of jobs, and the policies in them, as the JSON that the admin API also shows.
@Singleton
public record JobJson(ObjectMapper json) {
    public String write(Object value) {
        return json.valueToTree(value).toString();
    }

    public <T> T read(String text, Class<T> type) {
        try {
            return json.readValue(text, type);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
