package io.monodon.api.lance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.ErrorCode;
import io.monodon.catalog.ReleaseTags;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.table.commit.Tags;
import io.monodon.model.Action;
import io.monodon.model.Body;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.OpenTable;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/// Tags and branches.
@Path("/v1")
@RunOnVirtualThread
@Answered
public class RefResource {
    private final LanceTables tables;
    private final ReleaseTags releaseTags;

    RefResource(LanceTables tables, ReleaseTags releaseTags) {
        this.releaseTags = releaseTags;
        this.tables = tables;
    }

    @POST
    @Path("table/{id}/tags/list")
    public Object listTags(Call call) {
        return tags(call);
    }

    /// As pylance asks before 14.
    @GET
    @Path("table/{id}/tags/list")
    public Object getTags(Call call) {
        return tags(call);
    }

    private Object tags(Call call) {
        OpenTable table = describe(call);
        ObjectNode page = Paging.of(call).entries("tags", table.dataset().tags().list(), tag -> encode(table, tag));
        return call.isFromSdk() ? page.get("tags") : page;
    }

    @POST
    @Path("table/{id}/tags/version")
    public Object readTag(Call call) {
        String name = call.body().text("tag");
        OpenTable table = describe(call);
        Tags.Tag tag = table.dataset().tags().read(name);
        // An older SDK drops the branch from this reply, and would read that version number of main.
        if (call.isFromSdk() && tag.branch() != null && !SdkRelease.CHECKS_TAG_BRANCH.isReachedBy(call)) {
            throw ErrorCode.INVALID_INPUT.error(
                    "Tag '%s' is on branch '%s': check out version %d of that branch, or use LanceDB %s or later"
                            .formatted(name, tag.branch(), tag.version(), SdkRelease.CHECKS_TAG_BRANCH));
        }
        return encode(table, tag);
    }

    @POST
    @Path("table/{id}/tags/create")
    public Object createTag(Call call) {
        return change(
                call, (dataset, body) -> dataset.tags().create(body.text("tag"), dataset.at(body.number("version"))));
    }

    @POST
    @Path("table/{id}/tags/update")
    public Object updateTag(Call call) {
        return changeTag(
                call, (dataset, body) -> dataset.tags().update(body.text("tag"), dataset.at(body.number("version"))));
    }

    @POST
    @Path("table/{id}/tags/delete")
    public Object deleteTag(Call call) {
        return changeTag(call, (dataset, body) -> dataset.tags().delete(body.text("tag")));
    }

    @POST
    @Path("table/{id}/branches/list")
    public Object listBranches(Call call) {
        OpenTable table = describe(call);
        return Paging.of(call)
                .entries(
                        "branches",
                        table.dataset().branches().list(),
                        branch -> Body.reply()
                                .put("parentBranch", branch.parent())
                                .put("parentVersion", branch.parentVersion())
                                .put("createAt", branch.createdAt().getEpochSecond())
                                .put("manifestSize", sizeFor(table, branch.manifestSize())));
    }

    @POST
    @Path("table/{id}/branches/create")
    public Object createBranch(Call call) {
        return change(call, (dataset, body) -> {
            Dataset source = dataset.branch(body.findText("from_branch").orElse(null));
            dataset.createBranch(
                    body.text("name"),
                    body.findNumber("from_version").map(source::at).orElseGet(source::latest));
        });
    }

    @POST
    @Path("table/{id}/branches/delete")
    public Object deleteBranch(Call call) {
        tables.deleteBranch(call.target(), call.body().text("name"));
        return Map.of();
    }

    private Object change(Call call, BiConsumer<Dataset, Body> action) {
        action.accept(tables.open(call.target(), Action.WRITE).dataset(), call.body());
        return Map.of();
    }

    private Object changeTag(Call call, BiConsumer<Dataset, Body> action) {
        OpenTable table = tables.open(call.target(), Action.WRITE);
        releaseTags.checkFree(table.permit(), List.of(call.body().text("tag")));
        action.accept(table.dataset(), call.body());
        return Map.of();
    }

    private OpenTable describe(Call call) {
        return tables.openUnderRules(call.target(), Action.DESCRIBE);
    }

    /// A manifest grows with the rows that a restricted caller cannot see.
    private static long sizeFor(OpenTable table, long manifestSize) {
        return table.permit().isRestricted() ? 0 : manifestSize;
    }

    private static JsonNode encode(OpenTable table, Tags.Tag tag) {
        return Body.reply()
                .put("branch", tag.branch())
                .put("version", tag.version())
                .put("manifestSize", sizeFor(table, tag.manifestSize()));
    }
}
