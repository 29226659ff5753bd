package io.monodon.api.admin;

import io.monodon.access.CurrentCaller;
import io.monodon.access.Explanations;
import io.monodon.model.Name;
import io.monodon.model.Subject;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import org.jboss.resteasy.reactive.RestPath;

/// Why a subject may or may not do something with an entry.
@Path("/api/v1/entries/{id}/access")
@RunOnVirtualThread
public final class AccessResource {
    private final CurrentCaller caller;
    private final Explanations explanations;

    AccessResource(CurrentCaller caller, Explanations explanations) {
        this.caller = caller;
        this.explanations = explanations;
    }

    @GET
    @Path("{subject}")
    public Explanations.Explanation explain(@RestPath Name id, @RestPath Subject subject) {
        return explanations.explain(caller.get(), id, subject);
    }
}
