package io.monodon.api.lance;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.monodon.access.Gatekeeper;
import io.monodon.base.ErrorCode;
import io.monodon.jobs.Job;
import io.monodon.jobs.JobQueue;
import io.monodon.model.Action;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/// The SDK's view of background jobs. A caller sees the jobs of the tables in its database that it may describe.
@Path("/v1")
@RunOnVirtualThread
public class JobResource {
    private static final int LARGEST_PAGE = 1_000;

    private final JobQueue jobs;
    private final Gatekeeper gatekeeper;

    JobResource(JobQueue jobs, Gatekeeper gatekeeper) {
        this.jobs = jobs;
        this.gatekeeper = gatekeeper;
    }

    @POST
    @Path("jobs/describe")
    public Response describe(RoutingContext request, byte[] json) {
        return Call.answer(request, json, call -> {
            Job job = find(call, Action.DESCRIBE);
            ObjectNode reply = encode(job)
                    .put("job_state", stateOf(job))
                    .put("creation_ms", job.created().toEpochMilli())
                    .putRawValue("spec", new RawValue(job.spec()));
            Job.Failure failure = job.failure();
            if (failure != null && job.state() == Job.State.FAILED) {
                reply.putObject("failure").put("message", failure.message()).put("retryable", failure.isTransient());
            }
            return reply;
        });
    }

    @POST
    @Path("jobs/cancel")
    public Response cancel(RoutingContext request, byte[] json) {
        return Call.answer(request, json, call -> {
            jobs.cancel(find(call, Action.WRITE).id());
            return Body.reply();
        });
    }

    @POST
    @Path("jobs/list")
    public Response list(RoutingContext request, byte[] json) {
        return Call.answer(request, json, call -> {
            Paging asked = Paging.of(call);
            var paging = new Paging(asked.after(), Math.min(asked.limit(), LARGEST_PAGE));
            long before = paging.after() == null ? Long.MAX_VALUE : Call.number("page_token", paging.after());
            ObjectNode reply = Body.reply();
            ArrayNode page = reply.putArray("jobs");
            var tables = new HashMap<UUID, Optional<String>>();
            for (Job job : paging.cut(jobs.list(before, paging.toFetch()), each -> "" + each.number(), reply)) {
                tables.computeIfAbsent(job.entryId(), _ -> tableOf(job, call, Action.DESCRIBE))
                        .ifPresent(table -> page.add(encode(job)
                                .put("table", table)
                                .put("state", stateOf(job))
                                .put("created_at_millis", job.created().toEpochMilli())));
            }
            return reply;
        });
    }

    private Job find(Call call, Action action) {
        String id = call.body().text("job_id");
        return Optional.of(id)
                .filter(text -> text.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"))
                .flatMap(text -> jobs.find(UUID.fromString(text)))
                .filter(job -> tableOf(job, call, action).isPresent())
                .orElseThrow(() -> ErrorCode.JOB_NOT_FOUND.error("Job '" + id + "' does not exist"));
    }

    /// The id of the job's table, if that lies in the call's database.
    private Optional<String> tableOf(Job job, Call call, Action action) {
        List<String> database = call.database().parts();
        return gatekeeper
                .admit(call.caller(), action, job.entryId())
                .map(permit -> permit.name().parts())
                .filter(parts -> parts.size() > database.size()
                        && parts.subList(0, database.size()).equals(database))
                .map(parts -> String.join(call.delimiter(), parts.subList(database.size(), parts.size())));
    }

    private static ObjectNode encode(Job job) {
        return Body.reply()
                .put("job_id", job.id().toString())
                .put("job_type", job.kind())
                .put("progress", job.progress());
    }

    private static String stateOf(Job job) {
        return job.isActive() ? "IN_PROGRESS" : job.state().name();
    }
}
