package io.monodon.api.lance;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.derived.ComputedColumns;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.edit.AddColumns;
import io.monodon.lance.dataset.edit.AlterColumns;
import io.monodon.lance.dataset.edit.DropColumns;
import io.monodon.lance.dataset.edit.MetadataChanges;
import io.monodon.lance.table.Snapshot;
import io.monodon.model.Action;
import io.monodon.models.EmbeddingModels;
import io.monodon.tables.lance.LanceTables;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.arrow.vector.types.pojo.Field;

/// Changes to a table's columns and their metadata.
@Path("/v1")
@RunOnVirtualThread
public class SchemaResource {
    private final LanceTables tables;
    private final ComputedColumns computed;
    private final Work work;
    private final EmbeddingModels models;

    SchemaResource(LanceTables tables, ComputedColumns computed, Work work, EmbeddingModels models) {
        this.models = models;
        this.computed = computed;
        this.tables = tables;
        this.work = work;
    }

    /// The SDK sends columns that start as null as an Arrow schema, and others as JSON.
    @POST
    @Path("table/{id}/add_columns")
    public Response addColumns(RoutingContext request, byte[] body) {
        if (Ipc.STREAM_TYPE.equals(request.request().getHeader(HttpHeaders.CONTENT_TYPE))) {
            return Call.answer(
                    request,
                    call -> work.withUpload(
                            call,
                            new ByteArrayInputStream(body),
                            (upload, execution) ->
                                    Replies.committed(AddColumns.nulls(open(call), upload.schema(), execution))));
        }
        return change(request, body, (call, execution) -> {
            Dataset dataset = open(call);
            List<Body> columns = call.body().objects("new_columns");
            List<Map.Entry<String, String>> definitions =
                    columns.stream().map(SchemaResource::definition).toList();
            long maintained =
                    columns.stream().filter(column -> column.has("computed")).count();
            if (maintained > 0 && maintained < columns.size()) {
                throw ErrorCode.INVALID_INPUT.error("Add computed columns in a request of their own");
            }
            return maintained > 0
                    ? computed.declare(dataset, definitions, execution)
                    : AddColumns.computed(dataset, definitions, execution);
        });
    }

    private static Map.Entry<String, String> definition(Body column) {
        if (column.has("virtual_column") || column.has("function")) {
            throw noFunctions();
        }
        return Map.entry(column.text("name"), column.text(column.oneOf("expression", "computed")));
    }

    @POST
    @Path("table/{id}/alter_columns")
    public Response alterColumns(RoutingContext request, byte[] json) {
        return change(
                request,
                json,
                (call, execution) -> AlterColumns.run(
                        open(call),
                        call.body().objects("alterations").stream()
                                .map(SchemaResource::alteration)
                                .toList(),
                        execution));
    }

    private static AlterColumns.Alteration alteration(Body column) {
        if (column.has("virtual_column")) {
            throw noFunctions();
        }
        String path = column.text("path");
        // The official Java client sends an empty object for a type that it leaves alone.
        Field type = column.object("data_type").isEmpty() ? null : SchemaJson.decode(path, column.object("data_type"));
        return new AlterColumns.Alteration(
                path,
                column.findText("rename").orElse(null),
                column.findFlag("nullable").orElse(null),
                type);
    }

    static MonodonException noFunctions() {
        return ErrorCode.UNSUPPORTED.error("Monodon never runs Python functions; give the column an SQL expression");
    }

    @POST
    @Path("table/{id}/drop_columns")
    public Response dropColumns(RoutingContext request, byte[] json) {
        return change(
                request,
                json,
                (call, execution) -> DropColumns.run(open(call), call.body().texts("columns"), execution));
    }

    @POST
    @Path("table/{id}/update_field_metadata")
    public Response updateFieldMetadata(RoutingContext request, byte[] json) {
        return Call.answer(request, json, call -> {
            List<MetadataChanges.FieldEdit> edits = call.body().objects("updates").stream()
                    .map(edit -> new MetadataChanges.FieldEdit(
                            edit.text("path"), edit.object("metadata").toNullableTexts(), edit.flag("replace")))
                    .map(models::identified)
                    .toList();
            Snapshot made = MetadataChanges.editFields(open(call), edits, call.cancellation());
            ObjectNode reply = Replies.committed(made);
            ObjectNode fields = reply.putObject("fields");
            edits.forEach(edit -> fields.putPOJO(
                    edit.path(),
                    MetadataChanges.field(made.schema(), edit.path()).metadata()));
            return reply;
        });
    }

    /// The body is the metadata itself, so a key named `id` or `branch` is not a parameter.
    @POST
    @Path("table/{id}/schema_metadata/update")
    public Response updateSchemaMetadata(RoutingContext request, byte[] json) {
        return Call.answer(
                request,
                call -> MetadataChanges.replaceSchemaMetadata(
                                open(call), Body.parse(json, "").toTexts(), call.cancellation())
                        .schema()
                        .metadata());
    }

    private Response change(RoutingContext request, byte[] json, BiFunction<Call, Execution, Snapshot> action) {
        return Call.answer(
                request, json, call -> Replies.committed(work.run(call, execution -> action.apply(call, execution))));
    }

    private Dataset open(Call call) {
        return tables.open(call.target(), Action.WRITE).dataset();
    }
}
