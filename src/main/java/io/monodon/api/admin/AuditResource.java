package io.monodon.api.admin;

import io.monodon.access.AuditEvent;
import io.monodon.access.AuditLog;
import io.monodon.access.CurrentCaller;
import io.monodon.model.Name;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.Objects;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/// The audit log, newest first.
@Path("/api/v1/audit")
@RunOnVirtualThread
public final class AuditResource {
    private final CurrentCaller caller;
    private final AuditLog audit;

    AuditResource(CurrentCaller caller, AuditLog audit) {
        this.caller = caller;
        this.audit = audit;
    }

    @GET
    public Page<AuditLog.Recorded> query(
            @RestQuery("caller") @Nullable String who,
            @RestQuery @Nullable Name object,
            @RestQuery @Nullable String action,
            @RestQuery @Nullable String allowed,
            @RestQuery @Nullable String outcome,
            @RestQuery @Nullable String search,
            @RestQuery @Nullable String since,
            @RestQuery @Nullable String until,
            @RestQuery @Nullable Long after,
            @RestQuery @DefaultValue("100") int limit) {
        var filter = new AuditLog.Filter(
                who,
                object,
                action,
                Parameters.flag("allowed", allowed),
                Parameters.choice("outcome", outcome, AuditEvent.Outcome.class),
                search,
                Parameters.time("since", since),
                Parameters.time("until", until));
        return Page.of(
                limit,
                count -> audit.query(caller.get(), filter, Objects.requireNonNullElse(after, Long.MAX_VALUE), count),
                event -> Long.toString(event.number()));
    }
}
