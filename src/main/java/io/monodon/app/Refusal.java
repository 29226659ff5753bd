package io.monodon.app;

import io.monodon.access.Authenticator;
import io.monodon.base.ErrorCode;
import io.monodon.requests.Admission;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.RoutingContext;

/// A reason to turn a request away that is no route's own.
enum Refusal {
    NO_KEY(401, 16, ErrorCode.UNAUTHENTICATED, "NotAuthorizedException", Admission.NO_KEY),
    HELD(401, 16, ErrorCode.UNAUTHENTICATED, "NotAuthorizedException", Authenticator.HELD),
    CANNOT_CHECK(503, 17, ErrorCode.UNAVAILABLE, "ServiceUnavailableException", Admission.CANNOT_CHECK),
    NO_ROUTE(404, 0, ErrorCode.UNSUPPORTED, "UnsupportedOperationException", "Monodon has no such route"),
    WRONG_METHOD(
            405,
            0,
            ErrorCode.UNSUPPORTED,
            "UnsupportedOperationException",
            "Monodon has no such route for this method"),
    OVERLOADED(429, 21, ErrorCode.OVERLOADED, "TooManyRequestsException", Admission.OVERLOADED),
    /// Clients send an insert again after a 429 or 5xx, which could add its rows twice.
    CUT_SHORT(
            424,
            18,
            ErrorCode.COMMIT_UNKNOWN,
            "CommitStateUnknownException",
            "The server ran out of heap, and the change may or may not have applied; send less at once, or raise MONODON_MEMORY"),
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

    /// Iceberg's clients delete a commit's files after any 4xx.
    int status(RoutingContext request) {
        return this == CUT_SHORT && !request.normalizedPath().startsWith("/v1") ? 500 : status;
    }

    /// JSON in the error model of the protocol that the request speaks.
    String body(RoutingContext request) {
        return body(request, message);
    }

    private String body(RoutingContext request, String message) {
        String path = request.normalizedPath();
        if (path.startsWith("/iceberg")) {
            return JsonObject.of(
                            "error", JsonObject.of("message", message, "type", icebergType, "code", status(request)))
                    .encode();
        }
        return JsonObject.of("error", message, "code", path.startsWith("/api") ? adminCode : lanceCode)
                .encode();
    }

    /// Answers a request that has not reached its route.
    void send(RoutingContext context) {
        send(context, message);
    }

    void send(RoutingContext context, String reason) {
        // The body is thrown away as it arrives, since most clients read no reply until they have sent it all.
        context.request().resume();
        var _ = context.response()
                .setStatusCode(status)
                .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                .end(body(context, reason));
    }
}
