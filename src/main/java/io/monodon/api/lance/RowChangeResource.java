package io.monodon.api.lance;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.api.lance.Answered.Input;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.edit.ChangedRows;
import io.monodon.lance.dataset.edit.Deletes;
import io.monodon.lance.dataset.edit.MergeClauses;
import io.monodon.lance.dataset.edit.Updates;
import io.monodon.model.Action;
import io.monodon.model.Body;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.OpenTable;
import io.monodon.tables.lance.Retries;
import io.monodon.tables.lance.Uploads;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.io.InputStream;
import java.util.List;
import java.util.Map;

/// Updates, deletes and upserts. The dialects name the counts differently.
@Path("/v1")
@RunOnVirtualThread
@Answered
public class RowChangeResource {
    private final LanceTables tables;
    private final Uploads uploads;
    private final Retries retries;
    private final Work work;

    RowChangeResource(LanceTables tables, Uploads uploads, Retries retries, Work work) {
        this.tables = tables;
        this.uploads = uploads;
        this.retries = retries;
        this.work = work;
    }

    @POST
    @Path("table/{id}/update")
    public Object update(Call call) {
        List<Map.Entry<String, String>> assignments = assignments(call.body());
        String filter = call.findText("predicate").orElse(null);
        OpenTable table = tables.openUnderRules(call.target(), Action.WRITE);
        Dataset dataset = call.header("x-request-id")
                .map(id -> retries.once(table, id + assignments + filter))
                .orElse(table.dataset());
        ChangedRows changed = work.run(call, execution -> Updates.run(dataset, assignments, filter, execution));
        long rows = changed.attempts() > 0 ? changed.updated() : Retries.rowsUpdatedBy(changed.snapshot());
        ObjectNode reply = Replies.committed(changed.snapshot()).put("rows_updated", rows);
        // From 0.41 the SDK reads either name, and fails on a reply that has both.
        return call.isFromSdk() ? reply : reply.put("updated_rows", rows);
    }

    private static List<Map.Entry<String, String>> assignments(Body body) {
        return body.array("updates")
                .valueStream()
                .map(update -> {
                    if (update.size() != 2) {
                        throw body.wrong("updates", "an array of [column, expression] pairs");
                    }
                    List<String> pair = body.texts(update, "updates");
                    return Map.entry(pair.getFirst(), pair.getLast());
                })
                .toList();
    }

    @POST
    @Path("table/{id}/delete")
    public Object delete(Call call) {
        Dataset dataset = tables.openUnderRules(call.target(), Action.WRITE).dataset();
        ChangedRows changed =
                work.run(call, execution -> Deletes.run(dataset, call.body().text("predicate"), execution));
        return Replies.committed(changed.snapshot()).put("num_deleted_rows", changed.deleted());
    }

    @POST
    @Path("table/{id}/merge_insert")
    @Answered(Input.OTHER)
    public Object merge(Call call, InputStream rows) {
        var clauses = new MergeClauses(
                call.params("on"),
                call.flag("when_matched_update_all"),
                call.findParam("when_matched_update_all_filt").orElse(null),
                call.flag("when_not_matched_insert_all"),
                call.flag("when_not_matched_by_source_delete"),
                call.findParam("when_not_matched_by_source_delete_filt").orElse(null));
        OpenTable table = tables.openUnderRules(call.target(), Action.WRITE);
        ChangedRows changed =
                work.withUpload(call, rows, (upload, execution) -> uploads.merge(table, clauses, upload, execution));
        return Replies.committed(changed.snapshot())
                .put("num_inserted_rows", changed.inserted())
                .put("num_updated_rows", changed.updated())
                .put("num_deleted_rows", changed.deleted())
                .put("num_rows", changed.inserted() + changed.updated())
                .put("num_attempts", changed.attempts());
    }
}
