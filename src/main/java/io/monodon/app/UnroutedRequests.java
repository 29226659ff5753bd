package io.monodon.app;

import io.monodon.api.admin.AdminErrors;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.ClientErrorException;
import jakarta.ws.rs.NotAllowedException;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/// Answers requests that match no route in JSON, like every other error.
public final class UnroutedRequests {
    @ServerExceptionMapper({NotFoundException.class, NotAllowedException.class})
    public Response refuse(ClientErrorException failure, RoutingContext request) {
        if (failure.getCause() != null) {
            // The route exists, but one of its parameters could not be read.
            return new AdminErrors().reply(failure, request);
        }
        Refusal refusal = failure instanceof NotFoundException ? Refusal.NO_ROUTE : Refusal.WRONG_METHOD;
        return Response.status(refusal.status())
                .type(MediaType.APPLICATION_JSON_TYPE)
                .entity(refusal.body(request))
                .build();
    }
}
