package io.monodon.tables.iceberg;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.catalog.Locations;
import io.monodon.db.ScanPage;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.storage.ObjectStore;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.IncrementalAppendScan;
import org.apache.iceberg.Scan;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.rest.PlanStatus;
import org.apache.iceberg.rest.requests.PlanTableScanRequest;
import org.apache.iceberg.rest.responses.FetchScanTasksResponse;
import org.apache.iceberg.rest.responses.PlanTableScanResponse;

/// Plans scans for clients that would rather not read manifests. A plan is made in one pass, and kept as pages in the
/// database, so memory stays bounded and any replica serves the rest.
@Singleton
public record ScanPlans(Gatekeeper gatekeeper, Locations locations, MetadataFiles files) {
    private static final int TASKS_PER_PAGE = 1000;

    /// Returns a completed plan: its first page of files, and a plan task for each further page.
    public byte[] plan(Caller caller, Name name, PlanTableScanRequest request) {
        Permit permit = gatekeeper.admit(caller, Action.READ, name);
        Entry entry = permit.entry(Kind.ICEBERG_TABLE);
        List<ObjectStore> owned = locations.owned(permit);
        TableMetadata metadata = files.readTable(permit);
        UUID planId = UUID.randomUUID();
        try (CloseableIterable<FileScanTask> tasks =
                        planFiles(name, metadata, new TableFiles(locations, permit, owned), request);
                CloseableIterator<FileScanTask> remaining = tasks.iterator()) {
            List<FileScanTask> first = nextPage(remaining);
            var planTasks = new ArrayList<String>();
            while (remaining.hasNext()) {
                UUID id = UUID.randomUUID();
                var page = FetchScanTasksResponse.builder(metadata.specsById()).withFileScanTasks(nextPage(remaining));
                ScanPage.save(entry.id(), planId, id, IcebergJson.bytes(page.build()));
                planTasks.add(id.toString());
            }
            byte[] reply = IcebergJson.bytes(PlanTableScanResponse.builder(metadata.specsById())
                    .withPlanStatus(PlanStatus.COMPLETED)
                    .withPlanId(planId.toString())
                    .withFileScanTasks(first)
                    .withPlanTasks(planTasks)
                    .build());
            ScanPage.save(entry.id(), planId, planId, reply);
            return reply;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// The reply for a plan's id or for one of its plan tasks.
    public Optional<byte[]> page(Caller caller, Name name, String id) {
        UUID table = admit(caller, name);
        return parse(id).flatMap(page -> ScanPage.replyOf(table, page));
    }

    /// Returns whether there was such a plan.
    public boolean cancel(Caller caller, Name name, String planId) {
        UUID table = admit(caller, name);
        return parse(planId).filter(plan -> ScanPage.deletePlan(table, plan)).isPresent();
    }

    private UUID admit(Caller caller, Name name) {
        return gatekeeper
                .admit(caller, Action.READ, name)
                .entry(Kind.ICEBERG_TABLE)
                .id();
    }

    private static CloseableIterable<FileScanTask> planFiles(
            Name name, TableMetadata metadata, FileIO storage, PlanTableScanRequest request) {
        Function<TableMetadata, Table> open =
                state -> new BaseTable(new StaticTableOperations(state, storage), name.toString());
        if (request.startSnapshotId() != null) {
            IncrementalAppendScan changes = open.apply(metadata).newIncrementalAppendScan();
            return refine(
                    changes.fromSnapshotExclusive(request.startSnapshotId()).toSnapshot(request.endSnapshotId()),
                    request);
        }
        if (request.snapshotId() == null) {
            return refine(open.apply(metadata).newScan(), request);
        }
        if (metadata.snapshot(request.snapshotId()) == null) {
            throw ErrorCode.INVALID_INPUT.error("Table " + name + " has no snapshot " + request.snapshotId());
        }
        if (request.useSnapshotSchema()) {
            return refine(open.apply(metadata).newScan().useSnapshot(request.snapshotId()), request);
        }
        // A branch is read with the table's schema, as if its head were main's.
        TableMetadata atBranch = TableMetadata.buildFrom(metadata)
                .setBranchSnapshot(request.snapshotId(), SnapshotRef.MAIN_BRANCH)
                .build();
        return refine(open.apply(atBranch).newScan(), request);
    }

    private static <S extends Scan<S, FileScanTask, ?>> CloseableIterable<FileScanTask> refine(
            S all, PlanTableScanRequest request) {
        S scan = all.caseSensitive(request.caseSensitive());
        scan = request.filter() == null ? scan : scan.filter(request.filter());
        scan = request.select() == null ? scan : scan.select(request.select());
        scan = request.statsFields() == null ? scan : scan.includeColumnStats(request.statsFields());
        return scan.planFiles();
    }

    private static List<FileScanTask> nextPage(Iterator<FileScanTask> tasks) {
        var page = new ArrayList<FileScanTask>();
        while (page.size() < TASKS_PER_PAGE && tasks.hasNext()) {
            page.add(tasks.next());
        }
        return page;
    }

    private static Optional<UUID> parse(String id) {
        try {
            return Optional.of(UUID.fromString(id));
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }
}
