package io.monodon.app;

import io.monodon.access.CurrentCaller;
import io.monodon.api.admin.AdminErrors;
import io.monodon.model.AuditTrail;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.ClientErrorException;
import jakarta.ws.rs.NotAllowedException;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/// Answers requests that match no route, or find no memory, in JSON, like every other error.
public final class UnroutedRequests {
    private static final Logger LOG = Logger.getLogger(UnroutedRequests.class);

    @ServerExceptionMapper({NotFoundException.class, NotAllowedException.class})
    public Response refuse(ClientErrorException failure, RoutingContext request) {
        if (failure.getCause() != null) {
            // The route exists, but one of its parameters could not be read.
            return new AdminErrors().reply(failure, request);
        }
        return reply(failure instanceof NotFoundException ? Refusal.NO_ROUTE : Refusal.WRONG_METHOD, request);
    }

    @ServerExceptionMapper
    public Response cutShort(OutOfMemoryError failure, RoutingContext request) {
        LOG.warnf("%s ran out of heap", Exchange.of(request).request());
        AuditTrail trail = CurrentCaller.of(request).trail();
        return reply(trail != null && trail.onlyReads() ? Refusal.OVERLOADED : Refusal.CUT_SHORT, request);
    }

    private static Response reply(Refusal refusal, RoutingContext request) {
        return Response.status(refusal.status(request))
                .type(MediaType.APPLICATION_JSON_TYPE)
                .entity(refusal.body(request))
                .build();
    }
}
