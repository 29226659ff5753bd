package io.monodon.api.admin;

import io.monodon.access.CurrentCaller;
import io.monodon.catalog.DroppedTables;
import io.monodon.catalog.Purges;
import io.monodon.model.Action;
import io.monodon.model.Name;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.Objects;
import java.util.UUID;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/// Tables and views that can still be restored.
@Path("/api/v1/dropped")
@RunOnVirtualThread
public final class DroppedResource {
    private final CurrentCaller caller;
    private final DroppedTables dropped;
    private final Purges purges;

    DroppedResource(CurrentCaller caller, DroppedTables dropped, Purges purges) {
        this.caller = caller;
        this.dropped = dropped;
        this.purges = purges;
    }

    public record Restored(Name id) {}

    @GET
    public Page<DroppedTables.Dropped> list(
            @RestQuery @DefaultValue("$") Name within,
            @RestQuery @Nullable Long after,
            @RestQuery @DefaultValue("100") int limit) {
        return Page.of(
                limit,
                count -> dropped.list(caller.get(), within, Objects.requireNonNullElse(after, Long.MAX_VALUE), count),
                table -> Long.toString(table.number()));
    }

    @POST
    @Path("{uuid}/restore")
    public Restored restore(@RestPath UUID uuid, @RestQuery @Nullable Name as) {
        return new Restored(dropped.restore(caller.get(), uuid, as));
    }

    @DELETE
    @Path("{uuid}")
    public void purge(@RestPath UUID uuid) {
        purges.runNow(dropped.admit(caller.get(), Action.DROP, uuid));
    }
}
