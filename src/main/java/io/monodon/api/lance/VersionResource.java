package io.monodon.api.lance;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.lance.dataset.Dataset;
import io.monodon.model.Action;
import io.monodon.model.Body;
import io.monodon.model.Entry;
import io.monodon.model.Name;
import io.monodon.tables.lance.BatchCommits;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.ManagedVersions;
import io.monodon.tables.lance.TableCreation;
import io.monodon.tables.lance.TableVersion;
import io.monodon.tables.lance.Target;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;

/// A table's versions, and the commits of native clients.
@Path("/v1")
@RunOnVirtualThread
@Answered
public class VersionResource {
    private final LanceTables tables;
    private final ManagedVersions versions;
    private final BatchCommits batches;

    VersionResource(LanceTables tables, ManagedVersions versions, BatchCommits batches) {
        this.tables = tables;
        this.versions = versions;
        this.batches = batches;
    }

    @POST
    @Path("table/{id}/version/list")
    public Object list(Call call) {
        Paging paging = Paging.of(call);
        boolean descending = call.flag("descending");
        Long after = paging.after() == null ? null : Call.number("page_token", paging.after());
        List<TableVersion> page = versions.list(call.target(), descending, after, paging.limit());
        ObjectNode reply = Body.reply();
        reply.putArray("versions")
                .addAll(page.stream().map(VersionResource::encode).toList());
        // Native clients ask for the newest version before each commit, so no further one is fetched to be sure.
        if (!page.isEmpty()
                && page.size() == paging.limit()
                && !(descending && page.getLast().version() == 1)) {
            reply.put("page_token", Long.toString(page.getLast().version()));
        }
        return reply;
    }

    @POST
    @Path("table/{id}/version/describe")
    public Object describe(Call call) {
        return Map.of("version", encode(versions.describe(call.target(), call.pin(call.body()))));
    }

    @POST
    @Path("table/{id}/version/create")
    public Object create(Call call) {
        long version = call.body().number("version");
        String path = call.body().text("manifest_path");
        return Map.of(
                "version",
                encode(
                        call.body().flag("rebase")
                                ? versions.rebase(call.target(), version, path, call.cancellation())
                                : versions.create(call.target(), version, path)));
    }

    @POST
    @Path("table/{id}/version/delete")
    public Object delete(Call call) {
        return Map.of("deleted_count", versions.delete(call.target(), ranges(call.body())));
    }

    @POST
    @Path("table/{id}/restore")
    public Object restore(Call call) {
        Dataset dataset = tables.open(call.target(), Action.WRITE).dataset();
        // The SDK sends no version when its handle is on the latest.
        long version = call.isFromSdk() && !call.body().has("version")
                ? dataset.latest().version()
                : call.body().number("version");
        return Replies.committed(dataset.restore(version, call.cancellation()));
    }

    @POST
    @Path("table/version/batch-create")
    public Object batchCreate(Call call) {
        List<BatchCommits.Step> steps = call.body().objects("entries").stream()
                .map(entry -> createVersion(call, entry))
                .toList();
        return Map.of(
                "versions",
                batches.commit(steps).stream()
                        .map(result -> encode(((BatchCommits.Result.VersionCreated) result).version()))
                        .toList());
    }

    @POST
    @Path("table/batch-commit")
    public Object batchCommit(Call call) {
        List<BatchCommits.Step> steps = call.body().objects("operations").stream()
                .map(operation -> step(call, operation))
                .toList();
        return Map.of(
                "results",
                batches.commit(steps).stream()
                        .map(result -> encode(call, result))
                        .toList());
    }

    private static BatchCommits.Step step(Call call, Body operation) {
        String kind =
                operation.oneOf("declare_table", "create_table_version", "delete_table_versions", "deregister_table");
        Body body = operation.object(kind);
        return switch (kind) {
            case "declare_table" ->
                new BatchCommits.Step.Declare(
                        target(call, body),
                        body.findText("location").orElse(null),
                        body.object("properties").toTexts());
            case "create_table_version" -> createVersion(call, body);
            case "delete_table_versions" -> new BatchCommits.Step.DeleteVersions(target(call, body), ranges(body));
            default -> new BatchCommits.Step.Deregister(target(call, body));
        };
    }

    private static BatchCommits.Step createVersion(Call call, Body body) {
        return new BatchCommits.Step.CreateVersion(
                target(call, body), body.number("version"), body.text("manifest_path"));
    }

    private static Target target(Call call, Body body) {
        return new Target(
                call.caller(),
                call.database().resolve(new Name(body.texts("id"))),
                body.findText("branch").orElse(null));
    }

    /// Each range leaves out its end, and an end of -1 is no end.
    private static LongPredicate ranges(Body body) {
        List<long[]> ranges = body.objects("ranges").stream()
                .map(range -> new long[] {range.number("start_version"), range.number("end_version")})
                .toList();
        return version ->
                ranges.stream().anyMatch(range -> version >= range[0] && (range[1] == -1 || version < range[1]));
    }

    private static Map<String, Object> encode(Call call, BatchCommits.Result result) {
        return switch (result) {
            case BatchCommits.Result.Declared(TableCreation.Made table) ->
                Map.of("declare_table", TableResource.encode(table));
            case BatchCommits.Result.VersionCreated(TableVersion version) ->
                Map.of("create_table_version", Map.of("version", encode(version)));
            case BatchCommits.Result.VersionsDeleted(long count) ->
                Map.of("delete_table_versions", Map.of("deleted_count", count));
            case BatchCommits.Result.Deregistered(Name name, Entry entry) ->
                Map.of("deregister_table", TableResource.removed(name.relativeTo(call.database()), entry));
        };
    }

    private static ObjectNode encode(TableVersion version) {
        return Body.reply()
                .put("version", version.version())
                .put("manifest_path", version.manifestPath())
                .put("manifest_size", version.manifestSize())
                .put("timestamp_millis", version.summary().committedAt().toEpochMilli())
                .putPOJO("metadata", version.summary().totals());
    }
}
