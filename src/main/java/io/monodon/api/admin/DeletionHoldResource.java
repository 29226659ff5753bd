package io.monodon.api.admin;

import io.monodon.access.CurrentCaller;
import io.monodon.access.Gatekeeper;
import io.monodon.catalog.DeletionHold;
import io.monodon.tables.iceberg.RestoredTables;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/// The hold that a restore puts on deletions, keys and the Iceberg tables that have moved on.
@Path("/api/v1/deletion-hold")
@RunOnVirtualThread
public final class DeletionHoldResource {
    private final CurrentCaller caller;
    private final Gatekeeper gatekeeper;
    private final DeletionHold hold;
    private final RestoredTables tables;

    DeletionHoldResource(CurrentCaller caller, Gatekeeper gatekeeper, DeletionHold hold, RestoredTables tables) {
        this.tables = tables;
        this.caller = caller;
        this.gatekeeper = gatekeeper;
        this.hold = hold;
    }

    public record Description(boolean held) {}

    @GET
    public Description describe() {
        gatekeeper.verify(caller.get());
        return new Description(hold.isOn());
    }

    @GET
    @Path("tables")
    public Page<RestoredTables.Behind> tables() {
        return new Page<>(tables.list(caller.get()), null);
    }

    @POST
    @Path("roll-forward")
    public RestoredTables.Rolled rollForward() {
        return tables.rollForward(caller.get());
    }

    @DELETE
    public void lift(@RestQuery("discard_newer") @Nullable String discardNewer) {
        if (!Boolean.TRUE.equals(Parameters.flag("discard_newer", discardNewer))) {
            tables.checkNone(caller.get());
        }
        hold.lift(gatekeeper.administer(caller.get()));
    }
}
