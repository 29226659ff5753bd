package io.monodon.api.iceberg;

import io.monodon.tables.iceberg.IcebergJson;
import io.monodon.tables.iceberg.LoadReply;
import jakarta.ws.rs.core.MediaType;
import java.util.Map;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

/// What a route answers.
///
/// @param body JSON, or empty
record Reply(int status, byte[] body, @Nullable String etag) {
    static final Reply NO_CONTENT = new Reply(204, new byte[0], null);

    static Reply ok(byte[] json) {
        return new Reply(200, json, null);
    }

    static Reply of(Object value) {
        return ok(IcebergJson.bytes(value));
    }

    static Reply loaded(LoadReply loaded) {
        return new Reply(200, loaded.json(), loaded.etag());
    }

    static Reply error(int status, String type, String message) {
        var error = Map.of("error", Map.of("message", message, "type", type, "code", status));
        return new Reply(status, IcebergJson.bytes(error), null);
    }

    RestResponse<byte[]> toResponse() {
        RestResponse.ResponseBuilder<byte[]> response = RestResponse.ResponseBuilder.create(status);
        if (body.length > 0) {
            response.entity(body).type(MediaType.APPLICATION_JSON_TYPE);
        }
        if (etag != null) {
            response.header("ETag", etag);
        }
        return response.build();
    }
}
