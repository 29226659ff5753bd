package io.monodon.api.admin;

import com.fasterxml.jackson.annotation.JsonRawValue;
import io.monodon.access.CurrentCaller;
import io.monodon.base.ErrorCode;
import io.monodon.jobs.Job;
import io.monodon.maintenance.Jobs;
import io.monodon.model.Name;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Objects;
import java.util.UUID;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/// Background jobs: those that wait, those that run, and their history.
@Path("/api/v1/jobs")
@RunOnVirtualThread
public final class JobsResource {
    private final CurrentCaller caller;
    private final Jobs jobs;

    JobsResource(CurrentCaller caller, Jobs jobs) {
        this.caller = caller;
        this.jobs = jobs;
    }

    /// @param error why it failed, or why its last attempt did
    public record Description(
            UUID id,
            long number,
            Name table,
            String kind,
            Job.State state,
            String caller,
            int attempt,
            double progress,
            Instant created,
            @Nullable Instant ended,
            @JsonRawValue String spec,
            @JsonRawValue @Nullable String result,
            Job.@Nullable Failure error) {
        static Description of(Jobs.Seen seen) {
            Job job = seen.job();
            return new Description(
                    job.id(),
                    job.number(),
                    seen.table(),
                    job.kind(),
                    job.state(),
                    job.caller().name(),
                    job.attempt(),
                    job.progress(),
                    job.created(),
                    job.isActive() ? null : job.due(),
                    job.shownSpec(),
                    job.result(),
                    job.failure());
        }
    }

    @GET
    public Page<Description> list(
            @RestQuery @Nullable Name entry,
            @RestQuery @Nullable String state,
            @RestQuery @Nullable Long after,
            @RestQuery @DefaultValue("100") int limit) {
        Job.State wanted = state == null
                ? null
                : Arrays.stream(Job.State.values())
                        .filter(known -> known.name().equalsIgnoreCase(state))
                        .findFirst()
                        .orElseThrow(() -> ErrorCode.INVALID_INPUT.error(
                                "'state' must be queued, running, done, failed or cancelled"));
        Name scope = Objects.requireNonNullElse(entry, Name.ROOT);
        long before = Objects.requireNonNullElse(after, Long.MAX_VALUE);
        return Page.of(
                limit,
                count -> jobs.list(caller.get(), scope, wanted, before, count).stream()
                        .map(Description::of)
                        .toList(),
                job -> Long.toString(job.number()));
    }

    @GET
    @Path("{job}")
    public Description describe(@RestPath String job) {
        return Description.of(jobs.find(caller.get(), Name.ROOT, job));
    }

    /// For the routes that start a job.
    Description started(UUID job) {
        return describe(job.toString());
    }

    @POST
    @Path("{job}/cancel")
    public Description cancel(@RestPath String job) {
        return Description.of(jobs.cancel(caller.get(), Name.ROOT, job));
    }
}
