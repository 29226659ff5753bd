package io.monodon.api.admin;

import io.monodon.access.CurrentCaller;
import io.monodon.derived.Lineages;
import io.monodon.model.Name;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.Objects;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/// Which tables a table is made from, and which are made from it.
@Path("/api/v1/entries/{id}/lineage")
@RunOnVirtualThread
public final class LineageResource {
    private final CurrentCaller caller;
    private final Lineages lineages;

    LineageResource(CurrentCaller caller, Lineages lineages) {
        this.caller = caller;
        this.lineages = lineages;
    }

    @GET
    public Lineages.Links links(@RestPath Name id) {
        return lineages.links(caller.get(), id);
    }

    @GET
    @Path("steps")
    public Page<Lineages.Step> steps(
            @RestPath Name id, @RestQuery @Nullable Long after, @RestQuery @DefaultValue("100") int limit) {
        return Page.of(
                limit,
                count -> lineages.steps(caller.get(), id, Objects.requireNonNullElse(after, Long.MAX_VALUE), count),
                step -> Long.toString(step.number()));
    }
}
