package io.monodon.tables.iceberg;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.catalog.Catalog;
import io.monodon.catalog.Drops;
import io.monodon.catalog.Locations;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.storage.ObjectStore;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/// Loads, lists, renames and drops tables and views.
@Singleton
public final class IcebergEntries {
    private static final Logger LOG = Logger.getLogger(IcebergEntries.class);

    private final Gatekeeper gatekeeper;
    private final Catalog catalog;
    private final Drops drops;
    private final Locations locations;
    private final MetadataFiles files;
    private final LanceStandIns standIns;

    IcebergEntries(
            Gatekeeper gatekeeper,
            Catalog catalog,
            Drops drops,
            Locations locations,
            MetadataFiles files,
            LanceStandIns standIns) {
        this.gatekeeper = gatekeeper;
        this.catalog = catalog;
        this.drops = drops;
        this.locations = locations;
        this.files = files;
        this.standIns = standIns;
    }

    /// One SQL statement, and then bytes from the cache.
    public LoadReply load(Caller caller, Kind kind, Name name, boolean refsOnly) {
        Permit permit = admit(caller, Action.DESCRIBE, kind, name);
        if (permit.entry().kind() == Kind.LANCE_TABLE) {
            return standIns.describe(permit);
        }
        return files.load(permit, kind, refsOnly);
    }

    public void checkExists(Caller caller, Kind kind, Name name) {
        var _ = admit(caller, Action.DESCRIBE, kind, name);
    }

    public List<String> list(Caller caller, Kind kind, Name namespace, @Nullable String after, int limit) {
        String standIn = kind == Kind.ICEBERG_TABLE ? LanceStandIns.MARK : null;
        return catalog.listNames(gatekeeper.admit(caller, Action.LIST, namespace), Set.of(kind), standIn, after, limit);
    }

    public void rename(Caller caller, Kind kind, Name from, Name to) {
        Permit source = admit(caller, Action.ALTER, kind, from);
        Permit target = gatekeeper.admit(caller, Action.CREATE, to);
        target.find().ifPresent(holder -> {
            throw ErrorCode.TABLE_EXISTS.error("Cannot rename %s to %s. %s"
                    .formatted(
                            from, to, holder.kind().takenBy(holder.kind(), to).getMessage()));
        });
        catalog.rename(source, target);
    }

    public void drop(Caller caller, Kind kind, Name name, boolean purge) {
        Permit permit = admit(caller, Action.DROP, kind, name);
        if (permit.entry().kind() == Kind.LANCE_TABLE) {
            standIns.deregister(permit);
        } else if (purge) {
            purge(permit);
        } else {
            drops.drop(permit, false);
        }
    }

    /// Drops a table and keeps its files. The reply holds every commit that was ever acknowledged.
    public LoadReply unregister(Caller caller, Name name) {
        return IcebergCommits.untilNoConflict(() -> {
            Permit permit = gatekeeper.admit(caller, Action.DROP, name);
            LoadReply last = files.current(permit, Kind.ICEBERG_TABLE).reply();
            drops.dropUnchanged(permit);
            return last;
        });
    }

    /// A folder that the catalog made goes whole. From any other, only the files that the table names go.
    private void purge(Permit permit) {
        List<ObjectStore> owned = locations.owned(permit);
        Optional<TableMetadata> metadata = readable(permit);
        boolean collects = metadata.map(table -> table.propertyAsBoolean(TableProperties.GC_ENABLED, true))
                .orElse(true);
        boolean whole = collects && !permit.entry().adopted() && owned.size() == 1;
        drops.drop(permit, whole);
        try {
            if (!whole) {
                metadata.ifPresent(table -> CatalogUtil.dropTableData(new TableFiles(locations, permit, owned), table));
            }
        } catch (RuntimeException e) {
            LOG.warnf("Some files of the dropped table %s remain: %s", permit.name(), e);
        }
    }

    /// A table whose metadata is lost can still be dropped.
    private Optional<TableMetadata> readable(Permit permit) {
        try {
            return Optional.of(files.table(permit));
        } catch (MonodonException e) {
            if (e.code() == ErrorCode.FILE_NOT_FOUND || e.code() == ErrorCode.DAMAGED_FILE) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private Permit admit(Caller caller, Action action, Kind kind, Name name) {
        Permit permit = gatekeeper.admit(caller, action, name);
        if (permit.find()
                .filter(entry -> entry.kind() == kind || (kind == Kind.ICEBERG_TABLE && LanceStandIns.isOne(entry)))
                .isEmpty()) {
            throw kind.missing(name);
        }
        return permit;
    }
}
