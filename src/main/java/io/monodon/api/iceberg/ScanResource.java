package io.monodon.api.iceberg;

import io.monodon.tables.iceberg.IcebergJson;
import io.monodon.tables.iceberg.ScanPlans;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.Encoded;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import org.apache.iceberg.rest.requests.FetchScanTasksRequest;
import org.apache.iceberg.rest.requests.PlanTableScanRequest;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/iceberg/v1/{prefix}")
@RunOnVirtualThread
public final class ScanResource {
    private static final String TABLE = "/namespaces/{namespace}/tables/{table}";
    private static final String PLAN = TABLE + "/plan/{plan-id}";

    private final Replies replies;
    private final ScanPlans plans;

    ScanResource(Replies replies, ScanPlans plans) {
        this.replies = replies;
        this.plans = plans;
    }

    @POST
    @Path(TABLE + "/plan")
    public RestResponse<byte[]> plan(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            @Encoded @RestPath String table,
            byte[] body) {
        return replies.read(
                request,
                caller -> Reply.ok(plans.plan(
                        caller,
                        Names.entry(prefix, namespace, table),
                        IcebergJson.read(body, PlanTableScanRequest.class))));
    }

    @GET
    @Path(PLAN)
    public RestResponse<byte[]> fetchPlan(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            @Encoded @RestPath String table,
            @RestPath("plan-id") String planId) {
        return replies.read(
                request,
                caller -> plans.page(caller, Names.entry(prefix, namespace, table), planId)
                        .map(Reply::ok)
                        .orElseGet(() -> noSuchPlan(planId)));
    }

    @DELETE
    @Path(PLAN)
    public RestResponse<byte[]> cancel(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            @Encoded @RestPath String table,
            @RestPath("plan-id") String planId) {
        return replies.change(
                request,
                new byte[0],
                caller -> plans.cancel(caller, Names.entry(prefix, namespace, table), planId)
                        ? Reply.NO_CONTENT
                        : noSuchPlan(planId));
    }

    @POST
    @Path(TABLE + "/tasks")
    public RestResponse<byte[]> fetchTasks(
            RoutingContext request,
            @Encoded @RestPath String prefix,
            @Encoded @RestPath String namespace,
            @Encoded @RestPath String table,
            byte[] body) {
        return replies.read(request, caller -> {
            String task = IcebergJson.read(body, FetchScanTasksRequest.class).planTask();
            return plans.page(caller, Names.entry(prefix, namespace, table), task)
                    .map(Reply::ok)
                    .orElseGet(() -> Reply.error(404, "NoSuchPlanTaskException", "Plan task does not exist: " + task));
        });
    }

    private static Reply noSuchPlan(String planId) {
        return Reply.error(404, "NoSuchPlanIdException", "Plan does not exist: " + planId);
    }
}
