package io.monodon.api.lance;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.ErrorCode;
import io.monodon.lance.dataset.indexing.IndexStatistics;
import io.monodon.lance.dataset.indexing.Indexes;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.proto.TableProto.IndexSegment;
import io.monodon.lance.table.Snapshot;
import io.monodon.model.Action;
import io.monodon.model.Body;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.OpenTable;
import io.monodon.tables.lance.TableIndexes;
import io.monodon.tables.read.LanceSnapshot;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/// A table's indexes.
@Path("/v1")
@RunOnVirtualThread
@Answered
public class IndexResource {
    /// The fields of a request that are not the index's own parameters.
    private static final Set<String> NOT_PARAMETERS =
            Set.of("column", "index_type", "name", "replace", "branch", "train", "metric_type", IndexRequest.METRIC);

    private static final int MOST_PARAMETER_CHARACTERS = 4_096;

    private final LanceTables tables;
    private final TableIndexes indexes;
    private final Work work;

    IndexResource(LanceTables tables, TableIndexes indexes, Work work) {
        this.tables = tables;
        this.indexes = indexes;
        this.work = work;
    }

    @POST
    @Path("table/{id}/create_index")
    public Object create(Call call) {
        return create(call, decode(call.body()));
    }

    @POST
    @Path("table/{id}/create_scalar_index")
    public Object createScalar(Call call) {
        IndexRequest index = decode(call.body());
        if (index.kind().isVector()) {
            throw call.body().wrong("index_type", "a scalar kind; create_index builds " + index.kind());
        }
        return create(call, index);
    }

    private ObjectNode create(Call call, IndexRequest index) {
        UUID job = indexes.create(call.target(), index, call.findFlag("replace").orElse(true));
        return Body.reply().put("job_id", job.toString());
    }

    private static IndexRequest decode(Body body) {
        String type = body.text("index_type");
        IndexKind kind = Call.choice("index_type", type.equalsIgnoreCase("inverted") ? "FTS" : type, IndexKind.class);
        Map<String, String> parameters = body.scalars();
        if (body.has("custom_stop_words")) {
            parameters.put("custom_stop_words", body.array("custom_stop_words").toString());
        }
        parameters.keySet().removeAll(NOT_PARAMETERS);
        // The SDK has a name of its own for the metric.
        body.findText("metric_type")
                .or(() -> body.findText(IndexRequest.METRIC))
                .ifPresent(metric -> parameters.put(IndexRequest.METRIC, metric.toLowerCase(Locale.ROOT)));
        if (parameters.toString().length() > MOST_PARAMETER_CHARACTERS) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "The index's parameters pass the limit of " + MOST_PARAMETER_CHARACTERS + " characters");
        }
        return new IndexRequest(body.findText("name").orElse(""), body.text("column"), kind, parameters);
    }

    @POST
    @Path("table/{id}/index/list")
    public Object list(Call call) {
        OpenTable table = tables.openUnderRules(call.target(), Action.DESCRIBE);
        Snapshot snapshot = table.outlineOf(call.read(table, call.body()));
        Function<String, IndexStatistics> index =
                table.permit().isRestricted() ? restricted(call) : name -> IndexStatistics.of(snapshot, name);
        Paging paging = Paging.of(call);
        List<String> names = paging.rest(Indexes.names(snapshot));
        ObjectNode reply = Body.reply();
        ArrayNode page = reply.putArray("indexes");
        paging.cut(names, name -> name, reply).forEach(name -> page.add(entry(index.apply(name))));
        return reply;
    }

    private Function<String, IndexStatistics> restricted(Call call) {
        List<IndexStatistics> all = work.run(call, work.open(call, call.target(), call.body())::indexes);
        return name -> all.stream()
                .filter(index -> index.main().name().equals(name))
                .findFirst()
                .orElseThrow(() -> Indexes.notFound(name));
    }

    private static ObjectNode entry(IndexStatistics index) {
        IndexSegment main = index.main().stored();
        ObjectNode entry = counts(index)
                .put("index_name", main.getName())
                .put("index_uuid", index.main().uuid().toString())
                .put("status", "done")
                .put("type_url", main.getDetails().getTypeUrl())
                .put("size_bytes", index.bytes())
                .put("num_segments", index.segments())
                .put("index_version", main.getFormatVersion());
        IndexDetailsJson.encode(index).ifPresent(details -> entry.put("index_details", details));
        entry.putArray("columns").add(index.main().column().name());
        return main.hasCreatedAtMillis()
                ? entry.put(
                        "created_at",
                        Instant.ofEpochMilli(main.getCreatedAtMillis()).toString())
                : entry;
    }

    private static ObjectNode counts(IndexStatistics index) {
        return Body.reply()
                .put("index_type", index.kind())
                .put("num_indexed_rows", index.indexedRows())
                .put("num_unindexed_rows", index.unindexedRows());
    }

    @POST
    @Path("table/{id}/index/{name}/stats")
    public Object describe(Call call, @PathParam("name") String name) {
        OpenTable table = tables.openUnderRules(call.target(), Action.DESCRIBE);
        boolean restricted = table.permit().isRestricted();
        IndexStatistics index =
                restricted ? restricted(call).apply(name) : indexes.describe(table, call.pin(call.body()), name);
        ObjectNode reply = counts(index).put("num_indices", index.segments());
        index.metric().ifPresent(metric -> reply.put(IndexRequest.METRIC, metric));
        index.recall()
                .filter(_ -> !restricted)
                .ifPresent(measured -> reply.put("recall", measured.recall())
                        .put("recall_queries", measured.queries())
                        .put("search_effort", measured.effort().level()));
        return reply;
    }

    @POST
    @Path("table/{id}/index/{name}/prewarm")
    public Object prewarm(Call call, @PathParam("name") String name) {
        LanceSnapshot snapshot = work.open(call, call.target(), call.body());
        return work.run(call, execution -> {
            snapshot.prewarm(name, execution);
            return Map.of();
        });
    }

    @POST
    @Path("table/{id}/index/{name}/drop")
    public Object drop(Call call, @PathParam("name") String name) {
        return Replies.committed(indexes.drop(call.target(), name, call.cancellation()));
    }
}
