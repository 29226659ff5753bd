package io.monodon.api.lance;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.http.ReplyStream;
import io.monodon.lance.file.blob.Blob;
import io.monodon.model.Body;
import io.monodon.tables.read.LanceSnapshot;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.lang.foreign.ValueLayout;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jboss.resteasy.reactive.RestPath;

/// The bytes of blobs, which a query shows only as descriptors.
@Path("/v1")
@RunOnVirtualThread
@Answered
public class BlobResource {
    private static final Pattern RANGE = Pattern.compile("bytes=(?:(\\d{1,18})-(\\d{0,18})|-(\\d{1,18}))");
    private static final int PIECE_BYTES = 1 << 20;

    private final Work work;

    BlobResource(Work work) {
        this.work = work;
    }

    @POST
    @Path("table/{id}/fetch_blobs")
    public Object fetch(Call call) {
        JsonNode ids = call.body().array("row_ids");
        if (!ids.valueStream().allMatch(Body::isLong)) {
            throw call.body().wrong("row_ids", "an array of 64-bit integers");
        }
        long[] rows = ids.valueStream().mapToLong(JsonNode::longValue).toArray();
        String column = call.body().text("column");
        LanceSnapshot table = open(call);
        return work.run(
                call,
                execution ->
                        QueryResource.send(call, table.blobs(column, execution).read(rows, execution)));
    }

    @GET
    @Path("table/{id}/blob/{column}/{rowId}/bytes")
    public Object bytes(Call call, @RestPath String column, @RestPath String rowId) {
        LanceSnapshot table = open(call);
        return work.run(call, execution -> table.blobs(column, execution))
                .open(Call.number("row id", rowId))
                .map(found -> {
                    try (Blob blob = found) {
                        return send(call, blob);
                    }
                })
                .orElseGet(() -> Response.noContent().build());
    }

    private LanceSnapshot open(Call call) {
        return work.open(call, call.target(), call.body());
    }

    /// As HTTP allows, a header that is not one plain range gets the whole blob.
    private static Response send(Call call, Blob blob) {
        Matcher range = RANGE.matcher(call.header("Range").orElse(""));
        call.request().response().putHeader("Accept-Ranges", "bytes").putHeader("X-Content-Type-Options", "nosniff");
        if (!range.matches()) {
            return send(call, 200, blob, 0, blob.size());
        }
        boolean suffix = range.group(3) != null;
        long start =
                suffix ? Math.max(0, blob.size() - Long.parseLong(range.group(3))) : Long.parseLong(range.group(1));
        long end = suffix || range.group(2).isEmpty()
                ? blob.size()
                : Math.min(blob.size(), Long.parseLong(range.group(2)) + 1);
        if (start >= end) {
            return Response.status(416)
                    .header("Content-Range", "bytes */" + blob.size())
                    .build();
        }
        call.request().response().putHeader("Content-Range", "bytes %d-%d/%d".formatted(start, end - 1, blob.size()));
        return send(call, 206, blob, start, end);
    }

    private static Response send(Call call, int status, Blob blob, long start, long end) {
        return ReplyStream.send(call.request(), status, MediaType.APPLICATION_OCTET_STREAM, output -> {
            for (long at = start; at < end; at += PIECE_BYTES) {
                byte[] piece = blob.read(at, Math.min(PIECE_BYTES, end - at)).toArray(ValueLayout.JAVA_BYTE);
                output.write(piece, 0, piece.length);
            }
        });
    }
}
