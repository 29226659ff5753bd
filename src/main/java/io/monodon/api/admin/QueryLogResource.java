package io.monodon.api.admin;

import io.monodon.access.CurrentCaller;
import io.monodon.db.QueryLogRows;
import io.monodon.model.Action;
import io.monodon.model.Name;
import io.monodon.querylog.QueryReports;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.time.Instant;
import java.util.Objects;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/// The query log, with equal queries added up.
@Path("/api/v1/queries")
@RunOnVirtualThread
public final class QueryLogResource {
    private final CurrentCaller caller;
    private final QueryReports reports;

    QueryLogResource(CurrentCaller caller, QueryReports reports) {
        this.caller = caller;
        this.reports = reports;
    }

    @GET
    public Page<QueryReports.Report> list(
            @RestQuery @DefaultValue("$") Name within,
            @RestQuery("caller") @Nullable String who,
            @RestQuery @Nullable String since,
            @RestQuery @Nullable String order,
            @RestQuery @DefaultValue("100") int limit) {
        Page.checkLimit(limit, 1000);
        Instant from = Objects.requireNonNullElse(Parameters.time("since", since), Instant.EPOCH);
        QueryLogRows.Order by = Objects.requireNonNullElse(
                Parameters.choice("order", order, QueryLogRows.Order.class), QueryLogRows.Order.LATEST);
        return new Page<>(reports.list(caller.admit(Action.MONITOR, within), who, from, by, limit), null);
    }
}
