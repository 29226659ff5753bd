package io.monodon.tables.read;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.derive.source.IcebergVersion;
import io.monodon.lance.expr.rules.Restriction;
import io.monodon.lance.table.Snapshot;
import io.monodon.model.Action;
import io.monodon.model.Kind;
import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.iceberg.IcebergTables;
import io.monodon.tables.lance.LanceRules;
import io.monodon.tables.lance.LanceTables;
import io.monodon.tables.lance.OpenTable;
import io.monodon.tables.lance.Pin;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Opens tables for whatever reads their rows on a caller's behalf, under that caller's row rules.
@Singleton
public record TableReads(LanceTables lance, IcebergTables iceberg, RecallChecks recall) {
    /// A version of the main branch of a table of either format.
    public TableSnapshot open(Permit permit, Pin pin) {
        return permit.find(Kind.ICEBERG_TABLE).isPresent() ? openIceberg(permit, pin) : openLance(permit, null, pin);
    }

    /// What has changed between two versions of a table of either format. See [TableChanges] for the last two.
    ///
    /// @param to null for the newest
    public TableChanges changes(
            Permit permit,
            VersionName from,
            @Nullable VersionName to,
            @Nullable List<String> columns,
            @Nullable String filter) {
        var versions = new NamedVersions(this, lance, iceberg, permit);
        return new TableChanges(versions.from(from), versions.to(to, from), columns, filter);
    }

    /// @param branch null for main
    public LanceSnapshot openLance(Permit permit, @Nullable String branch, Pin pin) {
        permit.require(Action.READ);
        OpenTable table = lance.open(permit, branch);
        Snapshot snapshot = table.read(pin);
        if (snapshot.manifest().stored().getBasePathsCount() > 0) {
            // An index could otherwise answer for borrowed rows without their files being opened.
            snapshot.fragments().forEach(snapshot::isBorrowed);
        }
        return new LanceSnapshot(snapshot, LanceRules.forReading(table, snapshot), recall);
    }

    public IcebergSnapshot openIceberg(Permit permit, Pin pin) {
        permit.require(Action.READ);
        IcebergTable table = iceberg.open(permit);
        Long snapshot = switch (pin) {
            case Pin.Latest _ -> null;
            case Pin.Version(long id) -> id;
            case Pin.Tag(String tag) ->
                Optional.ofNullable(table.metadata().ref(tag))
                        .orElseThrow(() -> ErrorCode.TAG_NOT_FOUND.error(permit.name() + " has no tag '" + tag + "'"))
                        .snapshotId();
        };
        var version = new IcebergVersion(table.table(), table.folderLocations(), snapshot);
        return new IcebergSnapshot(version, table.rules().forReading(version.columns(), table.table()));
    }

    static void checkWhole(@Nullable Restriction restriction) {
        if (restriction != null) {
            throw ErrorCode.FORBIDDEN.error("Your grant has a row rule, and this needs the whole table. Use SQL");
        }
    }
}
