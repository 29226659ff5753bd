package io.monodon.api.lance;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.api.lance.Answered.Input;
import io.monodon.base.ErrorCode;
import io.monodon.lance.dataset.TableStatistics;
import io.monodon.lance.dataset.indexing.Indexes;
import io.monodon.lance.schema.Json;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.model.Action;
import io.monodon.model.Body;
import io.monodon.model.Entry;
import io.monodon.model.Name;
import io.monodon.tables.lance.CreateMode;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.Namespaces;
import io.monodon.tables.lance.OpenTable;
import io.monodon.tables.lance.Pin;
import io.monodon.tables.lance.SchemaJson;
import io.monodon.tables.lance.StorageOptions;
import io.monodon.tables.lance.TableCreation;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/// The life of a table: making, describing, renaming and removing it.
@Path("/v1")
@RunOnVirtualThread
@Answered
public class TableResource {
    private final LanceTables tables;
    private final TableCreation creation;
    private final Namespaces namespaces;
    private final StorageOptions storage;
    private final Work work;

    TableResource(
            LanceTables tables, TableCreation creation, Namespaces namespaces, StorageOptions storage, Work work) {
        this.storage = storage;
        this.tables = tables;
        this.creation = creation;
        this.namespaces = namespaces;
        this.work = work;
    }

    @POST
    @Path("table/{id}/create")
    @Answered(Input.OTHER)
    public Object create(Call call, InputStream rows) {
        return work.withUpload(call, rows, (upload, execution) -> {
            var wanted = new TableCreation.Request(
                    call.caller(), newName(call), call.choice("mode", CreateMode.CREATE), call.jsonParam("properties"));
            TableCreation.Made table = creation.create(wanted, call.jsonParam("storage_options"), upload, execution);
            if (call.isFromSdk() && wanted.mode() == CreateMode.EXIST_OK) {
                checkSameColumns(call, LanceSchema.of(upload.schema()));
            }
            return encode(table).put("version", table.version());
        });
    }

    @POST
    @Path("table/{id}/declare")
    public Object declare(Call call) {
        TableCreation.Made table = creation.declare(
                call.caller(),
                newName(call),
                call.body().findText("location").orElse(null),
                call.body().object("properties").toTexts());
        return wantsCredentials(call)
                ? encode(table, storage.afterDeclaring(call.caller(), call.name(), table.store()))
                : encode(table);
    }

    @POST
    @Path("table/{id}/register")
    public Object register(Call call) {
        var wanted = new TableCreation.Request(
                call.caller(),
                newName(call),
                call.choice("mode", CreateMode.CREATE),
                call.body().object("properties").toTexts());
        return encode(creation.register(wanted, call.body().text("location")));
    }

    @POST
    @Path("table/{id}/clone")
    public Object shallowClone(Call call) {
        Body body = call.body();
        if (!body.findFlag("is_shallow").orElse(true)) {
            throw ErrorCode.UNSUPPORTED.error("Only shallow clones are served");
        }
        if (body.has("source_version") && body.has("source_tag")) {
            throw ErrorCode.INVALID_INPUT.error("Give either 'source_version' or 'source_tag', not both");
        }
        Pin pin = body.findNumber("source_version")
                .<Pin>map(Pin.Version::new)
                .or(() -> body.findText("source_tag").map(Pin.Tag::new))
                .orElseGet(call::latest);
        return encode(creation.shallowClone(call.caller(), newName(call), body.text("source_location"), pin));
    }

    /// Embedded LanceDB opens an existing table in place of a new one only if their columns agree.
    private void checkSameColumns(Call call, LanceSchema wanted) {
        Function<LanceSchema, List<String>> columns =
                schema -> schema.fields().stream().map(LanceField::toString).toList();
        LanceSchema existing =
                tables.open(call.target(), Action.DESCRIBE).dataset().latest().schema();
        if (!columns.apply(existing).equals(columns.apply(wanted))) {
            throw ErrorCode.INVALID_INPUT.error(
                    "The given schema " + wanted + " does not match the existing table's, " + existing);
        }
    }

    private Name newName(Call call) {
        namespaces.ensure(call.caller(), call.database(), call.name());
        return call.name();
    }

    /// The native client never says, and the `db://` client never touches storage.
    private static boolean wantsCredentials(Call call) {
        return call.findFlag("vend_credentials").orElse(!call.isFromSdk());
    }

    static ObjectNode encode(TableCreation.Made table) {
        return encode(table, StorageOptions.address(table.store()));
    }

    private static ObjectNode encode(TableCreation.Made table, Map<String, String> storageOptions) {
        ObjectNode reply = Body.reply()
                .put("location", table.store().location())
                .put("managed_versioning", true)
                .putPOJO("properties", table.properties());
        return storageOptions.isEmpty() ? reply : reply.putPOJO("storage_options", storageOptions);
    }

    @POST
    @Path("table/{id}/describe")
    public Object describe(Call call) {
        OpenTable table = tables.openUnderRules(call.target(), Action.DESCRIBE);
        if (table.permit().isRestricted()) {
            return describeRestricted(call, table);
        }
        String location = table.store().location();
        ObjectNode reply = encode(
                new TableCreation.Made(table.permit().entry().id(), table.store(), 0, table.properties()),
                wantsCredentials(call)
                        ? storage.withCredentials(table.permit())
                        : StorageOptions.address(table.store()));
        if (call.flag("with_table_uri")) {
            reply.put(
                    "table_uri",
                    location.startsWith("/")
                            ? java.nio.file.Path.of(location).toUri().toString().replaceFirst("/$", "")
                            : location);
        }
        // A native client takes a reply without a version to mean a table that it may still write first.
        boolean declared = table.isOnlyDeclared();
        if (declared && !call.isFromSdk() && call.pin(call.body()) instanceof Pin.Latest) {
            return reply.put("is_only_declared", true);
        }
        Snapshot snapshot = call.read(table, call.body());
        details(call, table, snapshot, reply)
                .putObject("stats")
                .put("num_fragments", snapshot.fragments().size())
                .put("num_deleted_rows", deletedRows(snapshot));
        return reply;
    }

    /// Without the location, where a native client would read every row.
    private static ObjectNode describeRestricted(Call call, OpenTable table) {
        if (call.flag("vend_credentials")) {
            table.permit().demandWhole();
        }
        return details(
                call, table, call.read(table, call.body()), Body.reply().putPOJO("properties", table.properties()));
    }

    private static ObjectNode details(Call call, OpenTable table, Snapshot snapshot, ObjectNode reply) {
        reply.put("is_only_declared", false)
                .put("version", snapshot.version())
                .put("table", call.name().last());
        reply.putPOJO(
                "namespace", call.id().isRoot() ? List.of() : call.id().parent().parts());
        reply.set(
                "schema", SchemaJson.encode(Json.asText(table.schemaOf(snapshot).toArrow()), call.isFromSdk()));
        return reply.putPOJO("metadata", snapshot.manifest().stored().getTableMetadataMap());
    }

    private static long deletedRows(Snapshot snapshot) {
        return snapshot.fragments().stream()
                        .mapToLong(TableFragment::physicalRows)
                        .sum()
                - snapshot.rowCount();
    }

    @POST
    @Path("table/{id}/exists")
    public Object exists(Call call) {
        OpenTable table = tables.openUnderRules(call.target(), Action.DESCRIBE);
        call.body().findNumber("version").ifPresent(table.dataset()::at);
        return Response.ok().build();
    }

    @POST
    @Path("table/{id}/stats")
    public Object stats(Call call) {
        Snapshot snapshot = call.read(tables.open(call.target(), Action.DESCRIBE), call.body());
        TableStatistics stats = TableStatistics.of(snapshot);
        ObjectNode reply = Body.reply()
                .put("total_bytes", stats.bytes() + Indexes.byteSize(snapshot))
                .put("num_rows", stats.rows())
                .put("num_deleted_rows", deletedRows(snapshot))
                .put("num_indices", stats.indexes());
        ObjectNode lengths = reply.putObject("fragment_stats")
                .put("num_fragments", stats.fragments())
                .put("num_small_fragments", stats.smallFragments())
                .putObject("lengths")
                .put("min", stats.fragmentRows(0))
                .put("max", stats.fragmentRows(100))
                .put("mean", stats.rows() / Math.max(1, stats.fragments()));
        IntStream.of(25, 50, 75, 99).forEach(percent -> lengths.put("p" + percent, stats.fragmentRows(percent)));
        return reply;
    }

    @POST
    @Path("table/{id}/rename")
    public Object rename(Call call) {
        Body body = call.body();
        Name from = call.name();
        // The SDK leaves the namespace out when it is the database itself. The specification's clients mean no move
        // by that, and also by the empty list that the generated ones send unasked.
        String field = body.raw("new_namespace_id").isEmpty() ? "new_namespace" : "new_namespace_id";
        Name unnamed = call.isFromSdk() || from.isRoot() ? call.database() : from.parent();
        Name namespace = body.has(field) ? call.database().resolve(new Name(body.texts(field))) : unnamed;
        tables.rename(call.caller(), from, call.newName(namespace, body.text("new_table_name")));
        return Map.of();
    }

    @POST
    @Path("table/{id}/drop")
    public Object drop(Call call) {
        return removed(call.id(), tables.drop(call.caller(), call.name(), true));
    }

    @POST
    @Path("table/{id}/deregister")
    public Object deregister(Call call) {
        return removed(call.id(), tables.drop(call.caller(), call.name(), false));
    }

    static ObjectNode removed(Name id, Entry table) {
        return Body.reply()
                .putPOJO("id", id.parts())
                .put("location", table.location())
                .putPOJO("properties", table.properties());
    }
}
