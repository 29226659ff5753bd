package io.monodon.derived;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.catalog.Locations;
import io.monodon.db.BranchKey;
import io.monodon.db.ViewDefinition;
import io.monodon.derive.column.Backfill;
import io.monodon.derive.column.Report;
import io.monodon.derive.column.RowFailures;
import io.monodon.derive.view.Refresh;
import io.monodon.derive.view.RefreshOrder;
import io.monodon.jobs.JobErrors;
import io.monodon.jobs.JobQueue;
import io.monodon.lance.dataset.Dataset;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.storage.ObjectStore;
import io.monodon.tables.lance.BackfillJob;
import io.monodon.tables.lance.LanceTables;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.UUID;

/// Backfills and refreshes that a client runs, as Spark does. It reads and commits with its own grants, so all that
/// the server adds is a view's definition before, and its records after.
@Singleton
public record ClientWork(
        Gatekeeper gatekeeper,
        LanceTables tables,
        Locations locations,
        MaterializedViews views,
        ViewRefreshes refreshes,
        Lineages lineages,
        JobErrors errors,
        JobQueue jobs,
        JobSupport support,
        Reembeddings reembeddings) {
    public RefreshOrder order(Caller caller, Name name) {
        ViewDefinition view = views.definition(caller, Action.WRITE, name);
        Permit source = admitSource(caller, view);
        return new RefreshOrder(
                view.query,
                view.revision,
                source.name().parts(),
                source.find(Kind.ICEBERG_TABLE).stream()
                        .flatMap(_ -> locations.owned(source).stream())
                        .map(ObjectStore::location)
                        .toList(),
                ViewDefinition.settled(view.entryId),
                !lineages.hasSteps(view.entryId));
    }

    /// Returns the job that stands for the refresh.
    public UUID refreshed(Caller caller, Name name, Report<Refresh.Result> report) {
        ViewDefinition view = views.definition(caller, Action.WRITE, name);
        UUID source = admitSource(caller, view).entry().id();
        UUID job = note(
                gatekeeper.admit(caller, Action.WRITE, name),
                ViewRefreshes.KIND,
                report.result().version(),
                report);
        refreshes.record(view.entryId, source, job, report);
        // The client may have read an older source than the server's last refresh did.
        refreshes.suggest(view, Duration.ZERO);
        return job;
    }

    /// Returns the job that stands for the backfill, which was of the main branch.
    public UUID backfilled(Caller caller, Name name, Report<Backfill.Result> report) {
        Permit table = gatekeeper.admit(caller, Action.WRITE, name);
        UUID job = note(table, BackfillJob.KIND, report.result().publishedVersion(), report);
        errors.record(job, report.failures());
        ComputedColumns.settle(new BranchKey(table.entry().id(), ""), report.settled());
        reembeddings.suggestOutdated(
                table.entry().id(), tables.open(table, null).dataset().latest());
        return job;
    }

    /// The caller reads the source, and may bring no more into the view than its owner could.
    private Permit admitSource(Caller caller, ViewDefinition view) {
        if (!view.isIncremental()) {
            throw ErrorCode.UNSUPPORTED.error("Only the server refreshes a view that is not incremental");
        }
        Permit source = support.admitSource(caller, view.sourceId);
        var _ = support.admitSource(new Caller(view.owner), view.sourceId);
        return source;
    }

    private UUID note(Permit table, String kind, long version, Report<?> report) {
        if (report.failures().size() > RowFailures.MOST_KEPT) {
            throw ErrorCode.INVALID_INPUT.error("A report names at most " + RowFailures.MOST_KEPT + " failed rows");
        }
        Dataset dataset = tables.open(table, null).dataset();
        if (version < 1 || version > dataset.latest(version).version()) {
            throw dataset.versions().notFound(version);
        }
        return jobs.note(table.entry().id(), kind, table.caller(), report.result());
    }
}
