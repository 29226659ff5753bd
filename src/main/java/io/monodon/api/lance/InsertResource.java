package io.monodon.api.lance;

import io.monodon.api.lance.Answered.Input;
import io.monodon.arrow.BatchStream;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.Written;
import io.monodon.model.Action;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.OpenTable;
import io.monodon.tables.lance.Uploads;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.io.InputStream;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;

/// Inserts, whole or in parts.
@Path("/v1")
@RunOnVirtualThread
@Answered(Input.OTHER)
public class InsertResource {
    private final LanceTables tables;
    private final Uploads uploads;
    private final Work work;

    InsertResource(LanceTables tables, Uploads uploads, Work work) {
        this.tables = tables;
        this.uploads = uploads;
        this.work = work;
    }

    private enum Mode {
        APPEND,
        OVERWRITE
    }

    @POST
    @Path("table/{id}/insert")
    public Object insert(Call call, InputStream rows) {
        OpenTable table = tables.openUnderRules(call.target(), Action.WRITE);
        boolean overwrite = call.choice("mode", Mode.APPEND) == Mode.OVERWRITE;
        if (call.findParam("upload_id").isPresent()) {
            String part = call.findParam("upload_part_id")
                    .orElseGet(() -> UUID.randomUUID().toString());
            BiConsumer<BatchStream, Execution> write = uploads.beginPart(table, uploadId(call), part, overwrite);
            return work.withUpload(call, rows, (upload, execution) -> {
                write.accept(upload, execution);
                return Map.of("version", table.dataset().latest().version());
            });
        }
        return work.withUpload(call, rows, (upload, execution) -> {
            Written written = uploads.insert(table, overwrite, upload, execution);
            return Replies.committed(written.snapshot()).put("num_inserted_rows", written.rowCount());
        });
    }

    @POST
    @Path("table/{id}/multipart_write/create")
    public Object start(Call call) {
        return Map.of("upload_id", uploads.start(tables.openUnderRules(call.target(), Action.WRITE)));
    }

    @POST
    @Path("table/{id}/multipart_write/complete")
    public Object complete(Call call) {
        return Map.of(
                "version",
                uploads.complete(
                        tables.openUnderRules(call.target(), Action.WRITE), uploadId(call), call.cancellation()));
    }

    @POST
    @Path("table/{id}/multipart_write/abort")
    public Object abort(Call call) {
        uploads.abort(tables.openUnderRules(call.target(), Action.WRITE), uploadId(call));
        return Map.of();
    }

    private static UUID uploadId(Call call) {
        try {
            return UUID.fromString(call.findParam("upload_id").orElse(""));
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID_INPUT.error("'upload_id' must be the id that multipart_write/create returned", e);
        }
    }
}
