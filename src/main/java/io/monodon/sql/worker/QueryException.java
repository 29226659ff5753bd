package io.monodon.sql.worker;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.sql.wire.Failure;

/// An error that DuckDB has reported, mostly as JSON.
final class QueryException extends RuntimeException {
    private static final ObjectMapper JSON = new ObjectMapper();

    QueryException(String report) {
        super(report);
    }

    Failure failure() {
        String report = String.valueOf(getMessage());
        try {
            JsonNode error = JSON.readTree(report.substring(Math.max(0, report.indexOf('{'))));
            if (error.has("exception_message")) {
                return new Failure(
                        error.path("exception_type").asText(),
                        error.path("exception_message").asText(),
                        error.path("position").asInt(-1));
            }
        } catch (JacksonException _) {
            // It is plain text.
        }
        int colon = report.indexOf(" Error: ");
        return new Failure(report.substring(0, Math.max(0, colon)), report.substring(colon < 0 ? 0 : colon + 8), -1);
    }
}
