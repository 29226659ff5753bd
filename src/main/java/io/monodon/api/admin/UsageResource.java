package io.monodon.api.admin;

import io.monodon.access.CurrentCaller;
import io.monodon.catalog.Quotas;
import io.monodon.http.Requests;
import io.monodon.model.Action;
import io.monodon.model.Name;
import io.monodon.usage.Usage;
import io.monodon.usage.Usages;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/// What an entry takes in storage, and what a namespace may take.
@Path("/api/v1/entries/{id}")
@RunOnVirtualThread
public final class UsageResource {
    private final CurrentCaller caller;
    private final Usages usages;
    private final Quotas quotas;

    UsageResource(CurrentCaller caller, Usages usages, Quotas quotas) {
        this.caller = caller;
        this.usages = usages;
        this.quotas = quotas;
    }

    @GET
    @Path("usage")
    public Usage usage(@RestPath Name id, @RestQuery @Nullable String fresh, RoutingContext request) {
        boolean anew = Boolean.TRUE.equals(Parameters.flag("fresh", fresh));
        return usages.of(caller.admit(Action.MONITOR, id), anew, Requests.cancellation(request));
    }

    @PUT
    @Path("quota")
    public void setQuota(@RestPath Name id, Quotas.@Nullable Quota quota) {
        quotas.set(caller.get(), id, AdminJson.given(quota));
    }
}
