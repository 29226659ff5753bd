package io.monodon.app;

import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.RoutingContext;

/// A reason to turn a request away before any route sees it.
enum Refusal {
    NO_KEY(401, 16, "NotAuthorizedException", "A valid key is needed, in the x-api-key header or as a bearer token"),
    NO_ROUTE(404, 0, "UnsupportedOperationException", "Monodon has no such route"),
    WRONG_METHOD(405, 0, "UnsupportedOperationException", "Monodon has no such route for this method"),
    TOO_LARGE(
            413,
            13,
            "BadRequestException",
            "The request body is over the limit of " + RequestGuard.LARGEST_BODY + " bytes");

    private final int status;
    private final int lanceCode;
    private final String icebergType;
    private final String message;

    Refusal(int status, int lanceCode, String icebergType, String message) {
        this.status = status;
        this.lanceCode = lanceCode;
        this.icebergType = icebergType;
        this.message = message;
    }

    int status() {
        return status;
    }

    /// JSON in the error model of the protocol that the request speaks.
    String body(RoutingContext request) {
        JsonObject error = request.normalizedPath().startsWith("/iceberg")
                ? JsonObject.of("error", JsonObject.of("message", message, "type", icebergType, "code", status))
                : JsonObject.of("error", message, "code", lanceCode);
        return error.encode();
    }
}
