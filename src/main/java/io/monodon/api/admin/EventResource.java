package io.monodon.api.admin;

import io.monodon.access.CurrentCaller;
import io.monodon.catalog.events.Event;
import io.monodon.catalog.events.EventPage;
import io.monodon.catalog.events.Events;
import io.monodon.catalog.events.Sink;
import io.monodon.catalog.events.Sinks;
import io.monodon.jobs.Activity;
import io.monodon.model.Name;
import io.monodon.requests.Admission;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/// Events, oldest first, and the sinks that they are sent to.
@Path("/api/v1")
@RunOnVirtualThread
public final class EventResource {
    private static final int LARGEST_PAGE = 1000;

    private final CurrentCaller caller;
    private final Events events;
    private final Sinks sinks;
    private final Activity activity;

    EventResource(CurrentCaller caller, Events events, Sinks sinks, Activity activity) {
        this.caller = caller;
        this.events = events;
        this.sinks = sinks;
        this.activity = activity;
    }

    /// Unlike a [Page], it always has a `next`, since the log never ends.
    public record Found(List<Event> items, String next, boolean more) {}

    @GET
    @Path("events")
    public Found read(
            @RestQuery @Nullable String after,
            @RestQuery @Nullable Name entry,
            @RestQuery List<String> type,
            @RestQuery @DefaultValue("100") int limit,
            @RestQuery @DefaultValue("0") int wait,
            RoutingContext request)
            throws InterruptedException {
        Page.checkLimit(limit, LARGEST_PAGE);
        activity.excuseRequest(caller.get());
        if (wait > 0) {
            // Waiting is no work, so it must not hold up the caller's other requests.
            request.<Admission.Admitted>get(Admission.Admitted.class.getName()).endTurn();
        }
        var wanted = new Events.Request(
                Objects.requireNonNullElse(entry, Name.ROOT), type, after, limit, Duration.ofSeconds(wait));
        EventPage page =
                events.read(caller.get(), wanted, () -> !request.response().closed());
        return new Found(page.items(), Long.toString(page.next()), page.more());
    }

    @GET
    @Path("sinks")
    public Page<Sink> list() {
        return new Page<>(sinks.list(caller.get()), null);
    }

    @POST
    @Path("sinks")
    public Sink create(Sinks.@Nullable NewSink body) {
        return sinks.create(caller.get(), AdminJson.given(body));
    }

    @GET
    @Path("sinks/{name}")
    public Sink describe(@RestPath String name) {
        return sinks.describe(caller.get(), name);
    }

    @DELETE
    @Path("sinks/{name}")
    public void delete(@RestPath String name) {
        sinks.delete(caller.get(), name);
    }

    @POST
    @Path("sinks/{name}/pause")
    public Sink pause(@RestPath String name) {
        return sinks.pause(caller.get(), name);
    }

    @POST
    @Path("sinks/{name}/resume")
    public Sink resume(@RestPath String name, @RestQuery @Nullable String after) {
        return sinks.resume(caller.get(), name, after);
    }
}
