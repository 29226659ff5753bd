package io.monodon.api.admin;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.requests.Statuses;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.ClientErrorException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/// Failures as the admin API reports them. The other protocols answer their own before they get here.
public final class AdminErrors {
    private static final Logger LOG = Logger.getLogger(AdminErrors.class);

    record Problem(ErrorCode code, String error) {}

    @ServerExceptionMapper({RuntimeException.class, JacksonException.class, MismatchedInputException.class})
    public Response reply(Exception failure, RoutingContext request) {
        MonodonException error = explain(failure);
        int status = Statuses.of(error.code());
        if (status >= 500) {
            LOG.errorf(
                    failure,
                    "%s %s failed",
                    request.request().method(),
                    request.request().path());
        }
        return Response.status(status)
                .type(MediaType.APPLICATION_JSON_TYPE)
                .entity(new Problem(error.code(), error.getMessage()))
                .build();
    }

    /// The framework wraps what goes wrong in reading a parameter or a body.
    private static MonodonException explain(Throwable failure) {
        return switch (failure) {
            case MonodonException known -> known;
            case JacksonException e when e.getCause() instanceof MonodonException known -> known;
            case JacksonException e -> ErrorCode.INVALID_INPUT.error(describe(e));
            case WebApplicationException e
            when e.getCause() instanceof IllegalArgumentException cause ->
                ErrorCode.INVALID_INPUT.error("A parameter has a value of the wrong kind: " + cause.getMessage());
            case WebApplicationException e when e.getCause() != null -> explain(e.getCause());
            case ClientErrorException e -> ErrorCode.INVALID_INPUT.error(String.valueOf(e.getMessage()));
            default -> ErrorCode.INTERNAL.error("The server failed; its log has the cause");
        };
    }

    /// Jackson's own messages name Java classes, and may quote the body.
    private static String describe(JacksonException failure) {
        if (!(failure instanceof JsonMappingException mapping)) {
            return "The body is not valid JSON, or has a field twice, at "
                    + (failure.getLocation() == null
                            ? "its start"
                            : failure.getLocation().offsetDescription());
        }
        String field = mapping.getPath().stream()
                .map(step -> step.getFieldName() == null ? "" + step.getIndex() : step.getFieldName())
                .collect(Collectors.joining("."));
        return switch (mapping) {
            case UnrecognizedPropertyException e ->
                "Unknown field '%s'; the fields are %s".formatted(field, e.getKnownPropertyIds());
            case InvalidFormatException e
            when e.getTargetType().isEnum() ->
                "'%s' must be one of %s"
                        .formatted(
                                field,
                                Arrays.toString(e.getTargetType().getEnumConstants())
                                        .toLowerCase(Locale.ROOT));
            default ->
                field.isEmpty()
                        ? "The body must be one JSON object"
                        : "'" + field + "' is missing, or has a value of the wrong kind";
        };
    }
}
