package io.monodon.api.admin;

import io.monodon.access.CurrentCaller;
import io.monodon.access.SubjectLimits;
import io.monodon.model.Limits;
import io.monodon.model.Subject;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/// How much a subject may ask of the server.
@Path("/api/v1/subjects/{subject}/limits")
@RunOnVirtualThread
public final class LimitsResource {
    private final CurrentCaller caller;
    private final SubjectLimits limits;

    LimitsResource(CurrentCaller caller, SubjectLimits limits) {
        this.caller = caller;
        this.limits = limits;
    }

    @GET
    public SubjectLimits.Described describe(@RestPath Subject subject) {
        return limits.describe(caller.get(), subject);
    }

    @PUT
    public void set(@RestPath Subject subject, @Nullable Limits wanted) {
        limits.set(caller.get(), subject, AdminJson.given(wanted));
    }
}
