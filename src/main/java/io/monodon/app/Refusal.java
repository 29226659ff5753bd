package io.monodon.app;

import io.monodon.base.ErrorCode;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.RoutingContext;

/// A reason to turn a request away before any route sees it.
enum Refusal {
    NO_KEY(
            401,
            16,
            ErrorCode.UNAUTHENTICATED,
            "NotAuthorizedException",
            "A valid key is needed, in the x-api-key header or as a bearer token"),
    CANNOT_CHECK(
            503,
            17,
            ErrorCode.UNAVAILABLE,
            "ServiceUnavailableException",
            "The key or token cannot be checked now: the database or the identity provider does not answer"),
    NO_ROUTE(404, 0, ErrorCode.UNSUPPORTED, "UnsupportedOperationException", "Monodon has no such route"),
    WRONG_METHOD(
            405,
            0,
            ErrorCode.UNSUPPORTED,
            "UnsupportedOperationException",
            "Monodon has no such route for this method"),
    TOO_LARGE(
            413,
            13,
            ErrorCode.LIMIT_EXCEEDED,
            "BadRequestException",
            "The request body is over the limit of " + RequestGuard.LARGEST_BODY + " bytes");

    private final int status;
    private final int lanceCode;
    private final ErrorCode adminCode;
    private final String icebergType;
    private final String message;

    Refusal(int status, int lanceCode, ErrorCode adminCode, String icebergType, String message) {
        this.status = status;
        this.lanceCode = lanceCode;
        this.adminCode = adminCode;
        this.icebergType = icebergType;
        this.message = message;
    }

    int status() {
        return status;
    }

    /// JSON in the error model of the protocol that the request speaks.
    String body(RoutingContext request) {
        String path = request.normalizedPath();
        if (path.startsWith("/iceberg")) {
            return JsonObject.of("error", JsonObject.of("message", message, "type", icebergType, "code", status))
                    .encode();
        }
        return JsonObject.of("error", message, "code", path.startsWith("/api") ? adminCode : lanceCode)
                .encode();
    }
}
