package io.monodon.api.admin;

import static java.util.Objects.requireNonNull;

import io.monodon.access.CurrentCaller;
import io.monodon.access.Gatekeeper;
import io.monodon.base.Cancellation;
import io.monodon.base.MemoryBudget;
import io.monodon.derive.column.Report;
import io.monodon.derive.view.Refresh;
import io.monodon.derive.view.RefreshOrder;
import io.monodon.derived.ClientWork;
import io.monodon.derived.MaterializedViews;
import io.monodon.model.Name;
import io.monodon.models.EmbeddingModels;
import io.monodon.models.ModelIdentity;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/// Embedding models and materialized views.
@Path("/api/v1")
@RunOnVirtualThread
public final class DerivedDataResource {
    private final CurrentCaller caller;
    private final Gatekeeper gatekeeper;
    private final EmbeddingModels models;
    private final MaterializedViews views;

    private final ClientWork clientWork;
    private final JobsResource jobs;
    private final MemoryBudget budget;

    DerivedDataResource(
            CurrentCaller caller,
            Gatekeeper gatekeeper,
            EmbeddingModels models,
            MaterializedViews views,
            ClientWork clientWork,
            JobsResource jobs,
            MemoryBudget budget) {
        this.caller = caller;
        this.gatekeeper = gatekeeper;
        this.models = models;
        this.views = views;

        this.clientWork = clientWork;
        this.jobs = jobs;
        this.budget = budget;
    }

    public record Model(String name, String id, int dimension, String longText) {}

    /// @param query null for the one that it has
    public record NewQuery(@Nullable String query) {}

    public record NewView(String query, boolean autoRefresh) {}

    public record ViewSettings(Boolean autoRefresh) {}

    public record RefreshRequest(boolean full, @Nullable Long sourceVersion) {}

    @GET
    @Path("models")
    public Page<Model> models() {
        gatekeeper.verify(caller.get());
        return new Page<>(
                models.all().entrySet().stream()
                        .map(model -> {
                            ModelIdentity identity = model.getValue().identity();
                            return new Model(model.getKey(), identity.id(), identity.dimension(), identity.longText());
                        })
                        .toList(),
                null);
    }

    @POST
    @Path("materialized-views/{id}")
    @ResponseStatus(202)
    public JobsResource.Description create(@RestPath Name id, NewView body) {
        var request = new MaterializedViews.Request(
                caller.get(),
                id,
                new MaterializedViews.Query(AdminJson.given(body).query(), Name.ROOT),
                true,
                body.autoRefresh());
        return jobs.started(requireNonNull(budget.run(
                        caller.get().name(),
                        Cancellation.withoutDeadline(),
                        execution -> views.create(request, execution))
                .job()));
    }

    @GET
    @Path("materialized-views/{id}")
    public MaterializedViews.View describe(@RestPath Name id) {
        return views.describe(caller.get(), id);
    }

    @PUT
    @Path("materialized-views/{id}")
    @ResponseStatus(202)
    public JobsResource.Description redefine(@RestPath Name id, NewQuery body) {
        return jobs.started(
                views.redefine(caller.get(), id, AdminJson.given(body).query()));
    }

    @PUT
    @Path("materialized-views/{id}/settings")
    public MaterializedViews.View configure(@RestPath Name id, ViewSettings body) {
        return views.configure(caller.get(), id, AdminJson.given(body).autoRefresh());
    }

    @POST
    @Path("materialized-views/{id}/refresh")
    @ResponseStatus(202)
    public JobsResource.Description refresh(@RestPath Name id, RefreshRequest body) {
        return jobs.started(
                views.refresh(caller.get(), id, AdminJson.given(body).full(), body.sourceVersion()));
    }

    @GET
    @Path("materialized-views/{id}/refresh/order")
    public RefreshOrder order(@RestPath Name id) {
        return clientWork.order(caller.get(), id);
    }

    @POST
    @Path("materialized-views/{id}/refresh/report")
    public JobsResource.Description refreshed(@RestPath Name id, Report<Refresh.Result> body) {
        return jobs.started(clientWork.refreshed(caller.get(), id, AdminJson.given(body)));
    }
}
