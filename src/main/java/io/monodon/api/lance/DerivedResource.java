package io.monodon.api.lance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.ErrorCode;
import io.monodon.derived.ComputedColumns;
import io.monodon.derived.MaterializedViews;
import io.monodon.derived.RowErrors;
import io.monodon.jobs.JobErrors;
import io.monodon.jobs.JobQueue;
import io.monodon.lance.expr.parse.Select;
import io.monodon.model.Action;
import io.monodon.model.Body;
import io.monodon.tables.lance.LanceTables;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/// Backfills of computed columns, and materialized views.
@Path("/v1")
@RunOnVirtualThread
@Answered
public class DerivedResource {
    private static final int DEFAULT_ERRORS = 10_000;
    private static final int MOST_ERRORS = 100_000;
    private static final Duration LINGER = Duration.ofSeconds(2);

    private final ComputedColumns computed;
    private final MaterializedViews views;
    private final RowErrors errors;
    private final LanceTables tables;
    private final JobQueue jobs;
    private final Work work;

    DerivedResource(
            ComputedColumns computed,
            MaterializedViews views,
            RowErrors errors,
            LanceTables tables,
            JobQueue jobs,
            Work work) {
        this.jobs = jobs;
        this.computed = computed;
        this.views = views;
        this.errors = errors;
        this.tables = tables;
        this.work = work;
    }

    @POST
    @Path("table/{id}/backfill_column")
    public Object backfill(Call call) {
        return reply(202, job(call, computed.ask(call.target(), call.body().text("column"))));
    }

    @POST
    @Path("table/{id}/errors")
    public Object errors(Call call) {
        int limit = Math.clamp(call.findNumber("limit").orElse((long) DEFAULT_ERRORS), 0, MOST_ERRORS);
        List<JobErrors.RowError> found = errors.list(
                call.caller(),
                call.name(),
                call.findText("job_id").orElse(null),
                call.findText("column").orElse(null),
                limit + 1);
        ObjectNode reply = Body.reply().put("truncated", found.size() > limit);
        reply.putArray("fragments");
        ArrayNode records = reply.putArray("records");
        found.stream()
                .limit(limit)
                .forEach(error -> records.addObject()
                        .put("job_id", error.job().toString())
                        .put("fragment_id", error.fragmentId())
                        .put("row_offset", error.rowOffset())
                        .put("column", error.column())
                        .put("function", "sql")
                        .put("function_version", "")
                        .put("table_version", error.version())
                        .put("error_type", "InvalidInput")
                        .put("error_message", error.message())
                        .put("created_at_millis", error.created().toEpochMilli()));
        return reply;
    }

    /// The SDK sends a `query` and wants a job. The specification has a `source_query`, and no rows by default.
    @POST
    @Path("materialized_view/{id}/create")
    public Object create(Call call) {
        Body body = call.body();
        if (body.has("udtf_spec") || !body.findText("kind").orElse("query").equals("query")) {
            throw ErrorCode.UNSUPPORTED.error(
                    "Monodon never runs Python functions; define the view in SQL, where chunk() cuts texts and embed() embeds them");
        }
        boolean fromSdk = body.has("query");
        var asked = new MaterializedViews.Request(
                call.caller(),
                call.name(),
                new MaterializedViews.Query(body.text(fromSdk ? "query" : "source_query"), call.database()),
                !body.findFlag("with_no_data").orElse(!fromSdk),
                body.flag("auto_refresh"));
        MaterializedViews.Created made = work.run(call, execution -> views.create(asked, execution));
        ObjectNode reply = (made.job() == null ? Body.reply() : job(call, made.job())).put("version", made.version());
        return reply(fromSdk && made.job() != null ? 202 : 201, reply);
    }

    @POST
    @Path("materialized_view/{id}/describe")
    public Object describe(Call call) {
        // The SDK describes a view to open it, and parses the query, which must have the incremental form.
        MaterializedViews.View view = views.describe(call.caller(), call.name());
        String query = view.query() != null && view.incremental() ? view.query() : "SELECT * FROM undisclosed";
        return Body.reply()
                .put("query", query)
                .put("source_table", Select.parse(query).table().getLast());
    }

    @POST
    @Path("materialized_view/{id}/refresh")
    public Object refresh(Call call) {
        Body body = call.body();
        // The specification's other options only tune a cluster, but this one would change the result.
        if (body.has("output_limit")) {
            throw ErrorCode.UNSUPPORTED.error("Monodon does not serve the option 'output_limit'");
        }
        Long version = body.findNumber("source_version")
                .or(() -> body.findNumber("src_version"))
                .orElse(null);
        return reply(202, job(call, views.refresh(call.caller(), call.name(), body.flag("full"), version)));
    }

    @POST
    @Path("materialized_view/{id}/drop")
    public Object drop(Call call) {
        views.check(call.caller(), Action.DROP, call.name());
        tables.drop(call.caller(), call.name(), true);
        return Body.reply();
    }

    @GET
    @Path("namespace/{id}/materialized_view/list")
    public Object list(Call call) {
        Paging paging = Paging.of(call);
        return paging.names("views", paging.rest(views.list(call.caller(), call.name())));
    }

    /// The SDK polls a job at once and then ever more rarely, so a short one is given time to end before the first
    /// poll.
    private ObjectNode job(Call call, UUID id) {
        if (call.header("x-lancedb-database").isPresent()) {
            var _ = jobs.await(id, LINGER);
        }
        return Body.reply().put("job_id", id.toString());
    }

    private static Response reply(int status, ObjectNode body) {
        return Response.status(status)
                .entity(body.toString().getBytes(UTF_8))
                .type(MediaType.APPLICATION_JSON_TYPE)
                .build();
    }
}
