package io.monodon.api.iceberg;

import io.monodon.tables.iceberg.IcebergJson;
import io.monodon.tables.iceberg.ScanPlans;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.DELETE;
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
    public RestResponse<byte[]> plan(Call call, byte[] body) {
        return replies.read(
                call,
                caller ->
                        Reply.ok(plans.plan(caller, call.name(), IcebergJson.read(body, PlanTableScanRequest.class))));
    }

    @GET
    @Path(PLAN)
    public RestResponse<byte[]> fetchPlan(Call call, @RestPath("plan-id") String planId) {
        return replies.read(
                call,
                caller -> plans.page(caller, call.name(), planId).map(Reply::ok).orElseGet(() -> noSuchPlan(planId)));
    }

    @DELETE
    @Path(PLAN)
    public RestResponse<byte[]> cancel(Call call, @RestPath("plan-id") String planId) {
        return replies.change(
                call,
                new byte[0],
                caller -> plans.cancel(caller, call.name(), planId) ? Reply.NO_CONTENT : noSuchPlan(planId));
    }

    @POST
    @Path(TABLE + "/tasks")
    public RestResponse<byte[]> fetchTasks(Call call, byte[] body) {
        return replies.read(call, caller -> {
            String task = IcebergJson.read(body, FetchScanTasksRequest.class).planTask();
            return plans.page(caller, call.name(), task)
                    .map(Reply::ok)
                    .orElseGet(() -> Reply.error(404, "NoSuchPlanTaskException", "Plan task does not exist: " + task));
        });
    }

    private static Reply noSuchPlan(String planId) {
        return Reply.error(404, "NoSuchPlanIdException", "Plan does not exist: " + planId);
    }
}
