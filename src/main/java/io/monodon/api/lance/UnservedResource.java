package io.monodon.api.lance;

import io.monodon.base.ErrorCode;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;

/// Every other route of the Lance protocols. A 404 would read as a missing table.
@Path("/v1")
public class UnservedResource {
    @GET
    @Path("{route:.+}")
    public Response get(RoutingContext request) {
        return post(request);
    }

    @POST
    @Path("{route:.+}")
    public Response post(RoutingContext request) {
        return Call.answer(request, _ -> {
            throw ErrorCode.UNSUPPORTED.error("Monodon does not serve "
                    + request.request().method() + " " + request.request().path());
        });
    }
}
