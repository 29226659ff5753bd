package io.monodon.api.admin;

import io.monodon.access.CurrentCaller;
import io.monodon.access.Grants;
import io.monodon.lance.expr.rules.RowRule;
import io.monodon.model.Name;
import io.monodon.model.Privilege;
import io.monodon.model.Subject;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/// Who may do what with an entry.
@Path("/api/v1/entries/{id}/grants")
@RunOnVirtualThread
public final class GrantResource {
    private final CurrentCaller caller;
    private final Grants grants;

    GrantResource(CurrentCaller caller, Grants grants) {
        this.caller = caller;
        this.grants = grants;
    }

    @GET
    public Page<Grants.Grant> list(@RestPath Name id) {
        return new Page<>(grants.list(caller.get(), id), null);
    }

    public record Transfer(String previousOwner) {}

    /// Without a body, unless someone has lost ownership.
    @PUT
    @Path("{subject}/{privilege}")
    public @Nullable Transfer grant(
            @RestPath Name id, @RestPath Subject subject, @RestPath Privilege privilege, @Nullable RowRule rule) {
        return grants.grant(caller.get(), id, subject, privilege, rule)
                .map(Transfer::new)
                .orElse(null);
    }

    @DELETE
    @Path("{subject}/{privilege}")
    public void revoke(@RestPath Name id, @RestPath Subject subject, @RestPath Privilege privilege) {
        grants.revoke(caller.get(), id, subject, privilege);
    }
}
