package io.monodon.api.admin;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.access.CurrentCaller;
import io.monodon.changes.Consumers;
import io.monodon.model.Action;
import io.monodon.model.Name;
import io.monodon.tables.read.VersionName;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import java.time.Duration;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/// The named consumers of a table's feed.
@Path("/api/v1/tables/{id}/consumers")
@RunOnVirtualThread
public final class ConsumerResource {
    private final CurrentCaller caller;
    private final Consumers consumers;

    ConsumerResource(CurrentCaller caller, Consumers consumers) {
        this.caller = caller;
        this.consumers = consumers;
    }

    public record Move(JsonNode position, @Nullable Duration holdFor) {}

    @GET
    public Page<Consumers.Consumer> list(@RestPath Name id) {
        return new Page<>(consumers.list(caller.admit(Action.DESCRIBE, id)), null);
    }

    @PUT
    @Path("{name}")
    public Consumers.Consumer put(@RestPath Name id, @RestPath String name, @Nullable Move given) {
        Move body = AdminJson.given(given);
        return consumers.put(
                caller.admit(Action.READ, id), name, VersionName.parse(body.position, "position"), body.holdFor);
    }

    @DELETE
    @Path("{name}")
    public void delete(@RestPath Name id, @RestPath String name) {
        consumers.delete(caller.admitUnderRules(Action.DESCRIBE, id), name);
    }
}
