package io.monodon.api.lance;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.arrow.Fields;
import io.monodon.base.Execution;
import io.monodon.changes.Merges;
import io.monodon.derive.diff.ColumnChange;
import io.monodon.derive.diff.RowChanges;
import io.monodon.derive.merge.MergeReport;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.indexing.IndexStatistics;
import io.monodon.lance.dataset.indexing.Indexes;
import io.monodon.lance.table.Snapshot;
import io.monodon.model.Action;
import io.monodon.model.Body;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.read.LanceSnapshot;
import io.monodon.tables.read.TableChanges;
import io.monodon.tables.read.TableReads;
import io.monodon.tables.read.VersionName;
import io.smallrye.common.annotation.RunOnVirtualThread;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.arrow.vector.types.pojo.Field;

/// The SDK's diff of a branch and its cherry-pick, which is a merge without a winner or checks.
@Path("/v1")
@RunOnVirtualThread
@Answered
public class CherryPickResource {
    private final Gatekeeper gatekeeper;
    private final LanceTables tables;
    private final TableReads reads;
    private final Merges merges;
    private final Work work;

    CherryPickResource(Gatekeeper gatekeeper, LanceTables tables, TableReads reads, Merges merges, Work work) {
        this.gatekeeper = gatekeeper;
        this.tables = tables;
        this.reads = reads;
        this.merges = merges;
        this.work = work;
    }

    @POST
    @Path("table/{id}/branches/diff")
    public Object diff(Call call) {
        return work.run(call, execution -> describe(call, merge(call, true, execution), execution));
    }

    @POST
    @Path("table/{id}/branches/cherry_pick")
    public Object cherryPick(Call call) {
        return work.run(call, execution -> {
            boolean dryRun = call.flag("dry_run");
            MergeReport report = merge(call, dryRun, execution);
            boolean merged = report.status() == MergeReport.Status.MERGED;
            boolean failed = !merged && report.status() != MergeReport.Status.READY;
            ObjectNode reply = Body.reply().put("status", failed ? "failed" : merged ? "cherryPicked" : "ready");
            reply.set("diff", describe(call, report, execution));
            reply.putObject("preview").putPOJO("promotedColumns", failed ? List.of() : report.addedColumns());
            if (merged) {
                reply.put("mainVersionAfter", Long.parseLong(requireNonNull(report.version())));
            }
            return Response.status(failed && !dryRun ? Response.Status.CONFLICT : Response.Status.OK)
                    .type(MediaType.APPLICATION_JSON_TYPE)
                    .entity(reply.toString())
                    .build();
        });
    }

    private MergeReport merge(Call call, boolean dryRun, Execution execution) {
        return merges.runNow(call.caller(), call.name(), call.body().text("from_branch"), dryRun, execution);
    }

    /// Compares the versions of main and the branch that a merge has read.
    private ObjectNode describe(Call call, MergeReport report, Execution execution) {
        String name = call.body().text("from_branch");
        Permit permit = gatekeeper.admit(call.caller(), Action.READ, call.name());
        Dataset table = tables.open(permit, null).dataset();
        Snapshot main = table.at(Long.parseLong(report.read().main()));
        Snapshot branch = table.branch(name).at(Long.parseLong(report.read().branch()));
        Function<List<String>, TableChanges> compare = columns -> reads.changes(
                permit, VersionName.at(null, main.version()), VersionName.at(name, branch.version()), columns, null);
        RowChanges.Counts rows = compare.apply(branch.schema().toArrow().getFields().stream()
                        .filter(column -> !LanceSnapshot.isOrigins(column))
                        .map(Field::getName)
                        .filter(column -> main.schema().find(column).isPresent())
                        .toList())
                .count(execution);
        ObjectNode diff = Body.reply()
                .put("fromBranch", name)
                .put("parentVersion", Long.parseLong(report.read().base()))
                .put("mainVersion", main.version())
                .put("branchVersion", branch.version())
                .put("baseMoved", !report.read().base().equals(report.read().main()))
                .put("rowCountMain", main.rowCount())
                .put("rowCountBranch", branch.rowCount());
        diff.putObject("rowSummary")
                .put("unchanged", branch.rowCount() - rows.inserted() - rows.updated())
                .put("newOnBase", rows.deleted())
                .put("newOnBranch", rows.inserted())
                .put("staleRecompute", 0)
                .put("inputsChanged", rows.updated())
                .put("deltaAvailable", true);
        addColumns(compare.apply(List.of()).columnChanges(), diff);
        addIndexes(branch, main, diff.putArray("addedIndexes"));
        addIndexes(main, branch, diff.putArray("removedIndexes"));
        addErrors(report, diff.putArray("errors"));
        return diff;
    }

    private static void addColumns(List<ColumnChange> changes, ObjectNode diff) {
        ArrayNode added = diff.putArray("addedColumns");
        ArrayNode removed = diff.putArray("removedColumns");
        ArrayNode changed = diff.putArray("changedColumns");
        for (ColumnChange column : changes) {
            if (column.before() == null) {
                added.add(encode(requireNonNull(column.after())));
            } else if (column.after() == null) {
                removed.add(encode(column.before()));
            } else {
                ObjectNode both = changed.addObject().put("name", column.name());
                both.set("main", encode(column.before()));
                both.set("branch", encode(column.after()));
            }
        }
    }

    private static ObjectNode encode(Field column) {
        return Body.reply()
                .put("name", column.getName())
                .put("dataType", Fields.describe(column))
                .put("nullable", column.isNullable());
    }

    /// Adds the indexes that one version has and the other lacks.
    private static void addIndexes(Snapshot has, Snapshot lacks, ArrayNode list) {
        Indexes.names(has).stream()
                .filter(name -> Indexes.segments(lacks, name).isEmpty())
                .forEach(name -> {
                    IndexStatistics index = IndexStatistics.of(has, name);
                    list.addObject()
                            .put("indexName", name)
                            .put("indexType", index.kind())
                            .put("status", "done")
                            .putArray("columns")
                            .add(index.main().column().name());
                });
    }

    private static void addErrors(MergeReport report, ArrayNode errors) {
        BiConsumer<String, String> add =
                (code, message) -> errors.addObject().put("code", code).put("message", message);
        report.refusals().forEach(refusal -> add.accept(codeOf(refusal.reason()), refusal.message()));
        if (report.status() == MergeReport.Status.CONFLICTS) {
            add.accept("rowsChanged", "Rows that main and the branch have both changed: " + report.conflictCount());
        } else if (report.status() == MergeReport.Status.UP_TO_DATE) {
            add.accept("nothingToApply", "Main has all that the branch has changed");
        }
    }

    private static String codeOf(MergeReport.Refusal.Reason reason) {
        return switch (reason) {
            case NOT_FROM_MAIN -> "parentNotMain";
            case MERGED_BEFORE -> "baseMoved";
            case COLUMN_DROPPED -> "columnRemoved";
            case COLUMN_CHANGED -> "columnChanged";
            case NO_ROW_IDS -> "rowsChanged";
        };
    }
}
