package io.monodon.api.admin;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.access.CurrentCaller;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Fields;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.arrow.json.JsonRows;
import io.monodon.base.Cancellation;
import io.monodon.base.MemoryBudget;
import io.monodon.http.ReplyStream;
import io.monodon.http.Requests;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.model.Action;
import io.monodon.model.Name;
import io.monodon.model.Subject;
import io.monodon.models.EmbeddingModels;
import io.monodon.querylog.QueryLog;
import io.monodon.tables.lance.Pin;
import io.monodon.tables.read.LanceSnapshot;
import io.monodon.tables.read.Search;
import io.monodon.tables.read.SearchBody;
import io.monodon.tables.read.TableReads;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.OptionalLong;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jboss.resteasy.reactive.RestPath;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/// Searches and previews the rows of a Lance table.
@Path("/api/v1/tables/{id}/search")
@RunOnVirtualThread
public final class SearchResource {
    private final CurrentCaller caller;
    private final TableReads reads;
    private final MemoryBudget budget;
    private final ObjectMapper mapper;
    private final EmbeddingModels models;
    private final QueryLog log;

    SearchResource(
            CurrentCaller caller,
            TableReads reads,
            MemoryBudget budget,
            ObjectMapper mapper,
            EmbeddingModels models,
            QueryLog log) {
        this.log = log;
        this.models = models;
        this.caller = caller;
        this.reads = reads;
        this.budget = budget;
        this.mapper = mapper;
    }

    @POST
    public Response search(
            @RestPath Name id, @RestQuery @Nullable Subject as, @Nullable SearchBody given, RoutingContext request) {
        long started = System.nanoTime();
        SearchBody body = AdminJson.given(given);
        LanceSnapshot snapshot = reads.openLance(
                caller.admitUnderRules(Action.READ, id, as), body.branch(), Pin.of(body.version(), body.tag()));
        Cancellation cancellation = Requests.cancellation(request);
        Search search = body.decode(text -> (schema, column) -> models.embed(text, schema, column, cancellation));
        request.response().putHeader("x-monodon-version", Long.toString(snapshot.version()));

        return log.record(
                caller.get(),
                "search",
                run -> budget.run(caller.get().name(), cancellation, execution -> {
                    Query query = snapshot.toQuery(search, execution);
                    run.describe(snapshot, query);
                    Queries.Analyzed found = snapshot.query(query, execution);
                    var result = new Queries.Analyzed(run.count(found.rows()), found.plan(), found.effort());
                    try (BatchStream rows = result.rows()) {
                        return Ipc.STREAM_TYPE.equals(request.request().getHeader(HttpHeaders.ACCEPT))
                                ? ReplyStream.send(
                                        request, 200, Ipc.STREAM_TYPE, output -> Ipc.writeStream(rows, output))
                                : ReplyStream.send(
                                        request,
                                        200,
                                        MediaType.APPLICATION_JSON,
                                        output -> writeJson(search, snapshot, result, started, output));
                    }
                }));
    }

    private void writeJson(
            Search search, LanceSnapshot snapshot, Queries.Analyzed result, long started, OutputStream output) {
        try {
            // It is not closed on a failure, which would end the open brackets and make a short reply look whole.
            JsonGenerator json = mapper.createGenerator(output);
            json.writeStartObject();
            json.writeNumberField("version", snapshot.version());
            json.writeObjectField("columns", Column.of(result.rows().schema()));
            json.writeArrayFieldStart("rows");
            OptionalLong next = search.nextOffset(JsonRows.write(result.rows(), json));
            json.writeEndArray();
            if (next.isPresent()) {
                json.writeNumberField("next_offset", next.getAsLong());
            }
            if (result.effort() != null) {
                json.writeNumberField("effort", result.effort().level());
            }
            json.writeStringField("plan", result.plan().get());
            json.writeNumberField("elapsed_ms", (System.nanoTime() - started) / 1e6);
            json.writeEndObject();
            json.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public record Column(String name, String type) {
        static List<Column> of(Schema schema) {
            return schema.getFields().stream()
                    .map(field -> new Column(field.getName(), Fields.describe(field)))
                    .toList();
        }
    }
}
