package io.monodon.api.admin;

import io.monodon.access.CurrentCaller;
import io.monodon.access.Permit;
import io.monodon.maintenance.Check;
import io.monodon.maintenance.Erase;
import io.monodon.maintenance.Maintenance;
import io.monodon.maintenance.Policies;
import io.monodon.maintenance.Policy;
import io.monodon.maintenance.Step;
import io.monodon.model.Action;
import io.monodon.model.Name;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import java.util.Set;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/// Maintenance policies, and maintenance on demand.
@Path("/api/v1/entries/{id}")
@RunOnVirtualThread
public final class MaintenanceResource {
    private final CurrentCaller caller;
    private final Policies policies;
    private final Maintenance maintenance;
    private final Erase erase;
    private final Check check;
    private final JobsResource jobs;

    MaintenanceResource(
            CurrentCaller caller,
            Policies policies,
            Maintenance maintenance,
            Erase erase,
            Check check,
            JobsResource jobs) {
        this.caller = caller;
        this.policies = policies;
        this.maintenance = maintenance;
        this.erase = erase;
        this.check = check;
        this.jobs = jobs;
    }

    public record Settings(Policy own, Policy.Effective effective) {}

    public record MaintainRequest(
            @Nullable Set<Step> steps, @Nullable Policy policy, boolean dryRun) {}

    public record EraseRequest(String filter, @Nullable String branch, boolean dryRun) {}

    public record CheckRequest(@Nullable String branch, boolean deep) {}

    @GET
    @Path("policy")
    public Settings policy(@RestPath Name id) {
        return settings(caller.admit(Action.DESCRIBE, id));
    }

    @PUT
    @Path("policy")
    public Settings setPolicy(@RestPath Name id, Policy policy) {
        Permit permit = caller.admit(Action.ALTER, id);
        policies.set(permit, AdminJson.given(policy));
        return settings(permit);
    }

    @POST
    @Path("maintain")
    @ResponseStatus(202)
    public JobsResource.Description maintain(@RestPath Name id, MaintainRequest request) {
        return jobs.started(maintenance.ask(
                caller.admit(Action.WRITE, id), AdminJson.given(request).steps(), request.policy(), request.dryRun()));
    }

    @POST
    @Path("erase")
    @ResponseStatus(202)
    public JobsResource.Description erase(@RestPath Name id, EraseRequest request) {
        return jobs.started(erase.ask(
                caller.admit(Action.WRITE, id), AdminJson.given(request).branch(), request.filter(), request.dryRun()));
    }

    @POST
    @Path("check")
    @ResponseStatus(202)
    public JobsResource.Description check(@RestPath Name id, CheckRequest request) {
        return jobs.started(check.ask(
                caller.admit(Action.READ, id), AdminJson.given(request).branch(), request.deep()));
    }

    private Settings settings(Permit permit) {
        return new Settings(policies.own(permit), maintenance.policyOf(permit));
    }
}
