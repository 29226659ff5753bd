package io.monodon.api.iceberg;

import io.monodon.base.MonodonException;
import java.util.stream.Stream;
import org.apache.iceberg.RetryableValidationException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.UnprocessableEntityException;
import org.apache.iceberg.exceptions.ValidationException;
import org.jboss.logging.Logger;

/// Failures in Iceberg's error model. On a commit, a 4xx tells the client to delete its files and a 5xx to keep them.
final class Errors {
    static final String UNKNOWN_OUTCOME = "CommitStateUnknownException";

    private static final Logger LOG = Logger.getLogger(Errors.class);

    private Errors() {}

    static Reply reply(RuntimeException failure) {
        String message = String.valueOf(failure.getMessage());
        return switch (failure) {
            case MonodonException e
            when e.getCause() instanceof UnprocessableEntityException ->
                Reply.error(422, "UnprocessableEntityException", message);
            case MonodonException e -> reply(e, message);
            // The rest are how Iceberg's library refuses a request.
            case CommitFailedException _, RetryableValidationException _ ->
                Reply.error(409, "CommitFailedException", message);
            case NumberFormatException _ ->
                Reply.error(
                        400,
                        "BadRequestException",
                        "A property or parameter that must be a number is not one. " + message);
            case ValidationException _,
                    IllegalArgumentException _,
                    IllegalStateException _,
                    UnsupportedOperationException _ ->
                Reply.error(400, failure.getClass().getSimpleName(), message);
            case NullPointerException e
            when isFromIceberg(e) ->
                Reply.error(
                        400,
                        "BadRequestException",
                        "The request lacks a value, or names an unknown schema, spec or sort order: " + message);
            default -> unexpected(failure, "The server failed; its log has the cause");
        };
    }

    private static Reply reply(MonodonException failure, String message) {
        return switch (failure.code()) {
            case INVALID_INPUT, LIMIT_EXCEEDED, INVALID_STATE -> Reply.error(400, "BadRequestException", message);
            case UNAUTHENTICATED -> Reply.error(401, "NotAuthorizedException", message);
            case FORBIDDEN -> Reply.error(403, "ForbiddenException", message);
            case NAMESPACE_NOT_FOUND -> Reply.error(404, "NoSuchNamespaceException", message);
            case TABLE_NOT_FOUND -> Reply.error(404, "NoSuchTableException", message);
            case VIEW_NOT_FOUND -> Reply.error(404, "NoSuchViewException", message);
            case FILE_NOT_FOUND -> Reply.error(404, "NotFoundException", message);
            case UNSUPPORTED -> Reply.error(406, "UnsupportedOperationException", message);
            case NAMESPACE_EXISTS, TABLE_EXISTS -> Reply.error(409, "AlreadyExistsException", message);
            case NAMESPACE_NOT_EMPTY -> Reply.error(409, "NamespaceNotEmptyException", message);
            case CONFLICT -> Reply.error(409, "CommitFailedException", message);
            case COMMIT_UNKNOWN -> Reply.error(500, UNKNOWN_OUTCOME, message);
            case OVERLOADED, UNAVAILABLE -> Reply.error(503, "ServiceUnavailableException", message);
            default -> unexpected(failure, message);
        };
    }

    private static boolean isFromIceberg(RuntimeException failure) {
        return Stream.of(failure.getStackTrace())
                .limit(1)
                .anyMatch(frame -> frame.getClassName().startsWith("org.apache.iceberg."));
    }

    private static Reply unexpected(RuntimeException failure, String message) {
        LOG.error("An Iceberg request failed", failure);
        return Reply.error(500, "ServiceFailureException", message);
    }
}
