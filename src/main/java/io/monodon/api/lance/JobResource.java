package io.monodon.api.lance;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.monodon.jobs.Job;
import io.monodon.maintenance.Jobs;
import io.monodon.model.Body;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import java.util.Optional;

/// The SDK's view of background jobs. A caller sees the jobs of the tables in its database that it may describe.
@Path("/v1")
@RunOnVirtualThread
@Answered
public class JobResource {
    private static final int LARGEST_PAGE = 1_000;

    private final Jobs jobs;

    JobResource(Jobs jobs) {
        this.jobs = jobs;
    }

    @POST
    @Path("jobs/describe")
    public Object describe(Call call) {
        Job job = jobs.find(call.caller(), call.database(), call.body().text("job_id"))
                .job();
        ObjectNode reply = encode(job)
                .put("job_state", stateOf(job))
                .put("creation_ms", job.created().toEpochMilli())
                .putRawValue("spec", new RawValue(job.shownSpec()));
        Optional.ofNullable(job.result())
                .ifPresent(result -> reply.putRawValue("result", new RawValue(UpkeepResults.forSdk(job, result))));
        Job.Failure failure = job.failure();
        if (failure != null && job.state() == Job.State.FAILED) {
            reply.putObject("failure").put("message", failure.message()).put("retryable", failure.isTransient());
        }
        return reply;
    }

    @POST
    @Path("jobs/cancel")
    public Object cancel(Call call) {
        jobs.cancel(call.caller(), call.database(), call.body().text("job_id"));
        return Body.reply();
    }

    @POST
    @Path("jobs/list")
    public Object list(Call call) {
        Paging asked = Paging.of(call);
        var paging = new Paging(asked.after(), Math.min(asked.limit(), LARGEST_PAGE));
        long before = paging.after() == null ? Long.MAX_VALUE : Call.number("page_token", paging.after());
        ObjectNode reply = Body.reply();
        ArrayNode page = reply.putArray("jobs");
        List<Jobs.Seen> found = jobs.list(call.caller(), call.database(), null, before, paging.toFetch());
        for (Jobs.Seen seen : paging.cut(found, each -> "" + each.job().number(), reply)) {
            page.add(encode(seen.job())
                    .put("table", seen.table().relativeTo(call.database()).join(call.delimiter()))
                    .put("state", stateOf(seen.job()))
                    .put("created_at_millis", seen.job().created().toEpochMilli()));
        }
        return reply;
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
