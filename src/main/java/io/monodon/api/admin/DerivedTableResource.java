package io.monodon.api.admin;

import io.monodon.access.CurrentCaller;
import io.monodon.derive.column.Backfill;
import io.monodon.derive.column.Report;
import io.monodon.derived.ClientWork;
import io.monodon.derived.ComputedColumns;
import io.monodon.derived.ExportRefreshes;
import io.monodon.derived.Exports;
import io.monodon.derived.Reembeddings;
import io.monodon.derived.RowErrors;
import io.monodon.jobs.JobErrors;
import io.monodon.model.Action;
import io.monodon.model.Name;
import io.monodon.tables.lance.Pin;
import io.monodon.tables.lance.Target;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import java.util.List;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/// A Lance table's backfills and export, and the rows that its jobs could not compute.
@Path("/api/v1/tables/{id}")
@RunOnVirtualThread
public final class DerivedTableResource {
    private final CurrentCaller caller;
    private final Exports exports;
    private final ExportRefreshes following;
    private final RowErrors errors;
    private final ComputedColumns columns;
    private final ClientWork clientWork;
    private final JobsResource jobs;
    private final Reembeddings reembeddings;

    DerivedTableResource(
            CurrentCaller caller,
            Exports exports,
            ExportRefreshes following,
            RowErrors errors,
            ComputedColumns columns,
            ClientWork clientWork,
            JobsResource jobs,
            Reembeddings reembeddings) {
        this.reembeddings = reembeddings;
        this.caller = caller;
        this.exports = exports;
        this.following = following;
        this.errors = errors;
        this.columns = columns;
        this.clientWork = clientWork;
        this.jobs = jobs;
    }

    public record BackfillSettings(Boolean autoBackfill) {}

    public record EmbedRequest(
            String column, @Nullable String model, @Nullable String branch) {}

    public record ExportRequest(
            Name to,
            @Nullable String branch,
            @Nullable Long version,
            @Nullable String tag,
            @Nullable List<String> columns,
            boolean replace,
            boolean truncateTimes,
            boolean autoRefresh) {}

    @GET
    @Path("backfill/settings")
    public BackfillSettings settings(@RestPath Name id) {
        return new BackfillSettings(columns.isAutomatic(caller.get(), id));
    }

    @PUT
    @Path("backfill/settings")
    public BackfillSettings configure(@RestPath Name id, BackfillSettings body) {
        columns.setAutomatic(caller.get(), id, AdminJson.given(body).autoBackfill());
        return body;
    }

    @POST
    @Path("backfill/report")
    public JobsResource.Description backfilled(@RestPath Name id, Report<Backfill.Result> body) {
        return jobs.started(clientWork.backfilled(caller.get(), id, AdminJson.given(body)));
    }

    @POST
    @Path("embed")
    @ResponseStatus(202)
    public JobsResource.Description embed(@RestPath Name id, EmbedRequest body) {
        var table = new Target(caller.get(), id, AdminJson.given(body).branch());
        return jobs.started(reembeddings.ask(table, body.column(), body.model()));
    }

    @POST
    @Path("export")
    @ResponseStatus(202)
    public JobsResource.Description export(@RestPath Name id, ExportRequest body) {
        var from = new Target(caller.get(), id, AdminJson.given(body).branch());
        var request = new Exports.Request(
                from,
                Pin.of(body.version(), body.tag()),
                body.to(),
                body.columns(),
                body.replace(),
                body.truncateTimes());
        return jobs.started(body.autoRefresh() ? following.follow(request) : exports.ask(request));
    }

    @GET
    @Path("following")
    public ExportRefreshes.Following following(@RestPath Name id) {
        return following.describe(caller.admit(Action.DESCRIBE, id));
    }

    @DELETE
    @Path("following")
    public void stopFollowing(@RestPath Name id) {
        following.stop(caller.admit(Action.WRITE, id));
    }

    @GET
    @Path("errors")
    public Page<JobErrors.RowError> errors(
            @RestPath Name id,
            @RestQuery @Nullable String job,
            @RestQuery @Nullable String column,
            @RestQuery @DefaultValue("0") int after,
            @RestQuery @DefaultValue("100") int limit) {
        int skipped = Math.clamp(after, 0, Integer.MAX_VALUE / 2);
        return Page.of(
                limit,
                count -> errors.list(caller.get(), id, job, column, skipped + count).stream()
                        .skip(skipped)
                        .toList(),
                _ -> Integer.toString(skipped + limit));
    }
}
