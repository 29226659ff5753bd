package io.monodon.api.admin;

import io.monodon.access.CurrentCaller;
import io.monodon.access.Gatekeeper;
import io.monodon.catalog.DeletionHold;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;

/// The hold that a restore puts on cleanups and purges.
@Path("/api/v1/deletion-hold")
@RunOnVirtualThread
public final class DeletionHoldResource {
    private final CurrentCaller caller;
    private final Gatekeeper gatekeeper;
    private final DeletionHold hold;

    DeletionHoldResource(CurrentCaller caller, Gatekeeper gatekeeper, DeletionHold hold) {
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

    @DELETE
    public void lift() {
        hold.lift(gatekeeper.administer(caller.get()));
    }
}
