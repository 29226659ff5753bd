package io.monodon.api.lance;

import io.monodon.api.lance.Answered.Input;
import io.monodon.base.ErrorCode;
import io.vertx.core.http.HttpServerRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;

/// Every other route of the Lance protocols. A 404 would read as a missing table.
@Path("/v1")
@Answered(Input.OTHER)
public class UnservedResource {
    @GET
    @Path("{route:.+}")
    public Object get(Call call) {
        if (call.route().equals("count_rows")) {
            throw ErrorCode.UNSUPPORTED.error("Send count_rows as a POST, as pylance does from 14. Earlier releases"
                    + " send a GET without the caller's predicate and version, so the count could be wrong");
        }
        return post(call);
    }

    @POST
    @Path("{route:.+}")
    public Object post(Call call) {
        HttpServerRequest request = call.request().request();
        throw ErrorCode.UNSUPPORTED.error("Monodon does not serve " + request.method() + " " + request.path());
    }
}
