package io.monodon.api.admin;

import io.monodon.access.CurrentCaller;
import io.monodon.changes.Merges;
import io.monodon.derive.merge.MergeOptions;
import io.monodon.model.Name;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import java.util.Objects;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/// Merges a branch of a table into main.
@Path("/api/v1/tables/{id}/merge")
@RunOnVirtualThread
public final class MergeResource {
    private final CurrentCaller caller;
    private final Merges merges;
    private final JobsResource jobs;

    MergeResource(CurrentCaller caller, Merges merges, JobsResource jobs) {
        this.caller = caller;
        this.merges = merges;
        this.jobs = jobs;
    }

    public record MergeRequest(
            String fromBranch,
            @Nullable Long fromVersion,
            MergeOptions.@Nullable Side onConflict,
            boolean dryRun,
            @Nullable List<String> checks) {}

    @POST
    @ResponseStatus(202)
    public JobsResource.Description merge(@RestPath Name id, @Nullable MergeRequest given) {
        MergeRequest body = AdminJson.given(given);
        return jobs.started(merges.ask(
                caller.get(),
                id,
                new Merges.Request(
                        body.fromBranch,
                        body.fromVersion,
                        body.onConflict,
                        body.dryRun,
                        Objects.requireNonNullElse(body.checks, List.of()))));
    }
}
