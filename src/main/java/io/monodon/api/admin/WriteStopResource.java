package io.monodon.api.admin;

import io.monodon.access.CurrentCaller;
import io.monodon.catalog.WriteStops;
import io.monodon.model.Action;
import io.monodon.model.Name;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.Optional;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/// Tables that take no writes, since a direct writer broke a commit of several.
@Path("/api/v1/entries/{id}/write-stop")
@RunOnVirtualThread
public final class WriteStopResource {
    private final CurrentCaller caller;
    private final WriteStops stops;

    WriteStopResource(CurrentCaller caller, WriteStops stops) {
        this.caller = caller;
        this.stops = stops;
    }

    public record Description(boolean stopped, @Nullable String keptManifest) {}

    @GET
    public Description describe(@RestPath Name id) {
        Optional<String> kept = stops.find(caller.admit(Action.DESCRIBE, id));
        return new Description(kept.isPresent(), kept.orElse(null));
    }

    @DELETE
    public void lift(@RestPath Name id) {
        stops.lift(caller.admit(Action.ALTER, id));
    }
}
