package io.monodon.api.lance;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.api.lance.Answered.Input;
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
import io.monodon.model.Body;
import io.monodon.models.EmbeddingModels;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.SchemaJson;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.arrow.vector.types.pojo.Field;

/// Changes to a table's columns and their metadata.
@Path("/v1")
@RunOnVirtualThread
@Answered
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
    @Answered(Input.JSON_OR_ARROW)
    public Object addColumns(Call call) {
        if (call.isArrow()) {
            return work.withUpload(
                    call,
                    new ByteArrayInputStream(call.bytes()),
                    (upload, execution) -> Replies.committed(AddColumns.nulls(open(call), upload.schema(), execution)));
        }
        return change(call, execution -> {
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
    public Object alterColumns(Call call) {
        return change(
                call,
                execution -> AlterColumns.run(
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

    private static MonodonException noFunctions() {
        return ErrorCode.UNSUPPORTED.error("Monodon never runs Python functions; give the column an SQL expression");
    }

    @POST
    @Path("table/{id}/drop_columns")
    public Object dropColumns(Call call) {
        return change(call, execution -> DropColumns.run(open(call), call.body().texts("columns"), execution));
    }

    @POST
    @Path("table/{id}/update_field_metadata")
    public Object updateFieldMetadata(Call call) {
        List<MetadataChanges.FieldEdit> edits = call.body().objects("updates").stream()
                .map(edit -> new MetadataChanges.FieldEdit(
                        edit.text("path"), edit.object("metadata").toNullableTexts(), edit.flag("replace")))
                .map(models::identified)
                .toList();
        Snapshot made = MetadataChanges.editFields(open(call), edits, call.cancellation());
        ObjectNode reply = Replies.committed(made);
        ObjectNode fields = reply.putObject("fields");
        edits.forEach(edit -> fields.putPOJO(
                edit.path(), MetadataChanges.field(made.schema(), edit.path()).metadata()));
        return reply;
    }

    /// The body is the metadata itself, so a key named `id` or `branch` is not a parameter.
    @POST
    @Path("table/{id}/schema_metadata/update")
    @Answered(Input.OTHER)
    public Object updateSchemaMetadata(Call call) {
        return MetadataChanges.replaceSchemaMetadata(
                        open(call), Body.parse(call.bytes(), "").toTexts(), call.cancellation())
                .schema()
                .metadata();
    }

    private ObjectNode change(Call call, Function<Execution, Snapshot> action) {
        return Replies.committed(work.run(call, action));
    }

    private Dataset open(Call call) {
        return tables.open(call.target(), Action.WRITE).dataset();
    }
}
