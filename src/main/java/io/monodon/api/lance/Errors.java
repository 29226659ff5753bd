package io.monodon.api.lance;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.model.Body;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import org.jboss.logging.Logger;

/// Failures as the Lance protocols report them: a status, and a body with a message and a numeric code.
final class Errors {
    private static final Logger LOG = Logger.getLogger(Errors.class);

    private Errors() {}

    /// @param sdkStatus for the `db://` client, which reads every 404 as a missing table and retries every 409
    private record Shape(int code, int status, int sdkStatus) {
        Shape(int code, int status) {
            this(code, status, status);
        }
    }

    private static Shape shapeOf(ErrorCode code) {
        return switch (code) {
            case UNSUPPORTED -> new Shape(0, 406);
            case NAMESPACE_NOT_FOUND -> new Shape(1, 404);
            case NAMESPACE_EXISTS -> new Shape(2, 409);
            case NAMESPACE_NOT_EMPTY -> new Shape(3, 409);
            case TABLE_NOT_FOUND, VIEW_NOT_FOUND -> new Shape(4, 404);
            case TABLE_EXISTS -> new Shape(5, 409, 400);
            case INDEX_NOT_FOUND -> new Shape(6, 404);
            case INDEX_EXISTS -> new Shape(7, 409, 400);
            case TAG_NOT_FOUND -> new Shape(8, 404, 400);
            case TAG_EXISTS -> new Shape(9, 409, 400);
            case TRANSACTION_NOT_FOUND, JOB_NOT_FOUND, NOT_FOUND -> new Shape(10, 404);
            case VERSION_NOT_FOUND -> new Shape(11, 404, 400);
            case COLUMN_NOT_FOUND -> new Shape(12, 404, 400);
            case INVALID_INPUT, LIMIT_EXCEEDED -> new Shape(13, 400);
            case CONFLICT -> new Shape(14, 409);
            case FORBIDDEN -> new Shape(15, 403);
            case UNAUTHENTICATED -> new Shape(16, 401);
            case UNAVAILABLE -> new Shape(17, 503);
            case TIMED_OUT, CANCELLED -> new Shape(17, 408);
            // Clients send an insert again after a 409 or 5xx, which could add its rows twice.
            case COMMIT_UNKNOWN -> new Shape(18, 424);
            case INTERNAL, DAMAGED_FILE, FILE_NOT_FOUND -> new Shape(18, 500);
            case INVALID_STATE -> new Shape(19, 409, 400);
            case OVERLOADED -> new Shape(21, 429);
            case BRANCH_NOT_FOUND -> new Shape(22, 404, 400);
            case BRANCH_EXISTS -> new Shape(23, 409, 400);
        };
    }

    static Response reply(Exception failure, Call call) {
        MonodonException error = failure instanceof MonodonException known
                ? known
                : ErrorCode.INTERNAL.error("The server failed; its log has the cause", failure);
        Shape shape = shapeOf(error.code());
        if (shape.status() >= 500 || error.code() == ErrorCode.COMMIT_UNKNOWN) {
            HttpServerRequest request = call.request().request();
            LOG.errorf(failure, "%s %s failed", request.method(), request.path());
        }
        return Response.status(call.isFromSdk() ? shape.sdkStatus() : shape.status())
                .type(MediaType.APPLICATION_JSON_TYPE)
                .entity(Body.reply()
                        .put("error", error.getMessage())
                        .put("code", shape.code())
                        .toString())
                .build();
    }
}
