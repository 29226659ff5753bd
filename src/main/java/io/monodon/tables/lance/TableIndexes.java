package io.monodon.tables.lance;

import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.catalog.Turns;
import io.monodon.jobs.Job;
import io.monodon.jobs.JobQueue;
import io.monodon.lance.dataset.indexing.IndexStatistics;
import io.monodon.lance.dataset.indexing.Indexes;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.table.Snapshot;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/// Asks for, describes and drops a table's indexes, taking account of the builds that are under way.
@Singleton
public record TableIndexes(LanceTables tables, JobQueue jobs, Turns turns) {
    /// A build that ends this soon is over when its caller hears of it.
    private static final Duration SHORT_BUILD = Duration.ofSeconds(2);
    private static final long POLL_NANOS = 10_000_000;

    /// Checks a request and returns the id of the job that builds it. An empty name is left to [Indexes#named].
    public UUID create(Target target, IndexRequest asked, boolean replace) {
        OpenTable table = tables.open(target, Action.WRITE);
        // Requests for one table take turns, so that two kinds asked for at once do not get one name.
        UUID id =
                turns.take(List.of(table.permit().entry().id()), () -> enqueue(table, asked, replace, target.caller()));
        jobs.await(id, SHORT_BUILD)
                .filter(ended -> ended.state() == Job.State.FAILED)
                .map(Job::failure)
                .ifPresent(failure -> {
                    throw failure.code().error(failure.message());
                });
        return id;
    }

    private UUID enqueue(OpenTable table, IndexRequest asked, boolean replace, Caller caller) {
        // In this order, a build that has just ended is not missed by both.
        List<IndexRequest> building = building(table);
        Snapshot latest = table.dataset().latest(Long.MAX_VALUE);
        IndexRequest request = Indexes.named(latest, asked, building);
        Indexes.check(latest, request);
        String name = request.name();
        if (!replace
                && (building.stream().anyMatch(other -> other.name().equals(name))
                        || !Indexes.segments(latest, name).isEmpty())) {
            throw ErrorCode.INDEX_EXISTS.error("Index '" + name + "' already exists");
        }
        return jobs.enqueue(
                IndexJob.creating(table, name), new IndexJob(latest.files().branch(), request).toJson(), caller);
    }

    private List<IndexRequest> building(OpenTable table) {
        return jobs.active(table.permit().entry().id(), IndexJob.CREATE).stream()
                .map(IndexJob::of)
                .filter(job ->
                        Objects.equals(job.branch(), table.dataset().files().branch()))
                .map(IndexJob::request)
                .toList();
    }

    /// While a replacement builds, the newest version's index counts as having no rows, so that clients wait.
    public IndexStatistics describe(OpenTable table, Pin pin, String name) {
        if (!(pin instanceof Pin.Latest)) {
            return IndexStatistics.of(table.read(pin), name);
        }
        // In this order, a build that has just ended is not missed by both.
        boolean building = building(table).stream().anyMatch(request -> Indexes.isAwaitedAs(request, name));
        Snapshot latest = table.dataset().latest(Long.MAX_VALUE);
        IndexStatistics index = IndexStatistics.of(latest, name);
        if (building) {
            return index.outdated();
        }
        if (index.unindexedRows() > 0) {
            // The caller may be waiting for rows that have moved, or that came from a writer outside the catalog.
            IndexJob.suggestCatchUp(jobs, table.permit(), latest, true);
        }
        return index;
    }

    /// Stops the builds of an index and removes it. Returns the newest version.
    public Snapshot drop(Target target, String name, Cancellation cancellation) {
        OpenTable table = tables.open(target, Action.WRITE);
        Job.Key key = IndexJob.creating(table, name);
        boolean cancelled = jobs.cancel(key);
        while (jobs.isActive(key)) {
            cancellation.check();
            LockSupport.parkNanos(POLL_NANOS);
            cancelled |= jobs.cancel(key);
        }
        Snapshot latest = table.dataset().latest(Long.MAX_VALUE);
        return cancelled && Indexes.segments(latest, name).isEmpty()
                ? latest
                : Indexes.drop(table.dataset(), name, cancellation);
    }
}
