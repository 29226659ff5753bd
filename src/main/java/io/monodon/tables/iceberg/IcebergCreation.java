package io.monodon.tables.iceberg;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.Backoff;
import io.monodon.base.ErrorCode;
import io.monodon.catalog.Committer;
import io.monodon.catalog.Locations;
import io.monodon.catalog.Reservation;
import io.monodon.catalog.TableChange;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.util.LocationUtil;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/// Makes and registers tables and views.
@Singleton
public record IcebergCreation(
        Gatekeeper gatekeeper,
        Locations locations,
        Committer committer,
        Drafts drafts,
        IcebergCommits commits,
        LanceStandIns standIns) {
    /// A staged table only has its folders reserved: a later commit creates it.
    public LoadReply createTable(Caller caller, Name namespace, CreateTableRequest request) {
        Permit permit = admitNew(caller, Kind.ICEBERG_TABLE, namespace.child(request.name()));
        if (LanceStandIns.isAskedFor(request)) {
            return standIns.declare(permit, request);
        }
        Reservation reserved = locations.reserve(permit);
        TableMetadata blank = TableMetadata.newTableMetadata(
                request.schema(),
                Objects.requireNonNullElse(request.spec(), PartitionSpec.unpartitioned()),
                Objects.requireNonNullElse(request.writeOrder(), SortOrder.unsorted()),
                location(permit, request.location(), reserved),
                request.properties());

        var table = new Document.OfTable(TableMetadata.buildFrom(blank)
                .assignUUID(reserved.id().toString())
                .build());
        if (request.stageCreate()) {
            List<Reservation> claims = drafts.claims(permit, table, reserved);
            committer.commit(TableChange.Create.staged(permit, claims));
            // DuckDB writes its first manifest there without making the folder.
            claims.getFirst().store().createFolder("metadata");
            return LoadReply.of(null, table.toJson(), claims.getFirst().store(), "");
        }
        return commit(() -> drafts.create(permit, Kind.ICEBERG_TABLE, table, reserved));
    }

    public LoadReply createView(Caller caller, Name namespace, CreateViewRequest request) {
        Permit permit = admitNew(caller, Kind.ICEBERG_VIEW, namespace.child(request.name()));
        if (!request.viewVersion().representations().stream().allMatch(SQLViewRepresentation.class::isInstance)) {
            throw ErrorCode.INVALID_INPUT.error("A view's representations must all be of the type 'sql'");
        }
        Reservation reserved = locations.reserve(permit);
        var view = new Document.OfView(ViewMetadata.builder()
                .assignUUID(reserved.id().toString())
                .setLocation(location(permit, request.location(), reserved))
                .setProperties(request.properties())
                .setCurrentVersion(request.viewVersion(), request.schema())
                .build());
        return commit(() -> drafts.create(permit, Kind.ICEBERG_VIEW, view, reserved));
    }

    public LoadReply register(Caller caller, Kind kind, Name name, String metadataLocation, boolean overwrite) {
        return Backoff.CONFLICTS.retryConflicts(() -> {
            Permit permit = gatekeeper.admit(caller, Action.CREATE, name);
            if (!overwrite || permit.find(kind).isEmpty()) {
                permit.checkFree(kind);
            }
            return commit(() -> drafts.register(permit, kind, metadataLocation));
        });
    }

    private Permit admitNew(Caller caller, Kind kind, Name name) {
        Permit permit = gatekeeper.admit(caller, Action.CREATE, name);
        permit.checkFree(kind);
        return permit;
    }

    private LoadReply commit(Supplier<Draft> draft) {
        return commits.commit(List.of(draft)).getFirst();
    }

    /// The location asked for, or a new folder in the namespace's own `location`, or else in its storage root.
    static String location(Permit permit, @Nullable String asked, Reservation reserved) {
        if (asked != null) {
            return LocationUtil.stripTrailingSlash(asked);
        }
        String parent = permit.parent().properties().get(Folders.NAMESPACE_LOCATION);
        return parent == null
                ? Folders.uri(reserved.store().location())
                : LocationUtil.stripTrailingSlash(parent) + "/" + reserved.id();
    }
}
