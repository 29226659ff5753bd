package io.monodon.tables.iceberg;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.catalog.Locations;
import io.monodon.catalog.PropertyRules;
import io.monodon.catalog.ReleaseTags;
import io.monodon.catalog.Reservation;
import io.monodon.catalog.TableChange;
import io.monodon.model.Action;
import io.monodon.model.Kind;
import io.monodon.storage.Location;
import io.monodon.storage.ObjectStore;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Prepares changes: checks where their files go, and writes their metadata. No lock is held meanwhile.
@Singleton
record Drafts(Locations locations, MetadataFiles files, ReleaseTags releaseTags) {
    /// A new entry, in the folder that the catalog has just reserved for it or else wherever its document says.
    Draft create(Permit permit, Kind kind, Document document, @Nullable Reservation reserved) {
        List<Reservation> claims = claims(permit, document, reserved);
        List<ObjectStore> owned = stores(claims);
        checkReferences(permit, document.references(null), owned);
        MetadataFiles.Stored result = files.write(document, null, owned);
        var change = TableChange.Create.newIceberg(permit, kind, claims, result.location())
                .at(document.currentSnapshotId());
        return new Draft(change, claims.getFirst().id(), null, result, owned, true);
    }

    /// The folders of a new entry, each known to be under a root and free.
    List<Reservation> claims(Permit permit, Document document, @Nullable Reservation reserved) {
        PropertyRules.check(document.properties());
        return Folders.unclaimed(document, List.of()).stream()
                .map(folder -> reserved != null && reserved.store().location().equals(folder)
                        ? reserved
                        : locations.adopt(permit, folder))
                .toList();
    }

    Draft update(Permit permit, MetadataFiles.Stored base, Document document) {
        UUID id = permit.entry().id();
        if (document.equals(base.document())) {
            var unchanged =
                    new TableChange.IcebergPointer(permit, base.location(), List.of(), document.currentSnapshotId());
            return new Draft(unchanged, id, base, base, List.of(), false);
        }
        PropertyRules.check(document.properties());
        releaseTags.checkFree(permit, base.document().tagsChangedIn(document));
        List<String> references = document.references(base.document());
        // Nearly every table writes below its first folder alone, which the permit knows without asking again.
        List<ObjectStore> owned = List.of(locations.open(permit));
        List<Reservation> claims = List.of();
        if (!Folders.unclaimed(document, owned).isEmpty()
                || !Folders.outside(references, owned).isEmpty()) {
            owned = new ArrayList<>(locations.owned(permit));
            claims = Folders.unclaimed(document, owned).stream()
                    .map(folder -> locations.adopt(permit, folder))
                    .toList();
            owned.addAll(stores(claims));
            checkReferences(permit, references, owned);
        }
        MetadataFiles.Stored result =
                files.write(MetadataLog.limited(permit.entry(), document), base.location(), owned);
        return new Draft(
                new TableChange.IcebergPointer(permit, result.location(), claims, document.currentSnapshotId()),
                id,
                base,
                result,
                owned,
                true);
    }

    /// Points a name at a file that exists. If the name is a table already, that table takes the file as its head.
    Draft register(Permit permit, Kind kind, String metadataLocation) {
        if (permit.find(kind).isPresent()) {
            permit.require(Action.WRITE, Action.CREATE);
            releaseTags.checkFree(permit, releaseTags.of(permit).keySet());
        }
        return pointAt(permit, kind, metadataLocation);
    }

    /// [#register] without regard to releases, for a file that follows from the table's own.
    Draft pointAt(Permit permit, Kind kind, String metadataLocation) {
        boolean exists = permit.find(kind).isPresent();
        List<ObjectStore> owned = new ArrayList<>(exists ? locations.owned(permit) : List.of());
        Document document;
        try {
            document = files.read(permit, kind, metadataLocation, owned);
        } catch (MonodonException e) {
            boolean badFile = e.code() == ErrorCode.DAMAGED_FILE || e.code() == ErrorCode.FILE_NOT_FOUND;
            throw badFile ? ErrorCode.INVALID_INPUT.error(e.getMessage(), e) : e;
        }
        List<Reservation> claims = Folders.unclaimed(document, owned).stream()
                .map(folder ->
                        locations.adopt(permit, folder, dropped -> compare(dropped, kind, metadataLocation, document)))
                .toList();
        owned.addAll(stores(claims));
        ObjectStore store = Folders.holder(owned, Location.normalize(metadataLocation))
                .orElseThrow(() -> ErrorCode.INVALID_INPUT.error("File " + metadataLocation
                        + " lies outside the location that it names, " + document.location()));
        PropertyRules.check(document.properties());
        checkReferences(permit, document.references(null), owned);
        MetadataFiles.Stored result = MetadataFiles.describe(metadataLocation, document, store);
        TableChange change = exists
                ? new TableChange.IcebergPointer(permit, metadataLocation, claims, document.currentSnapshotId())
                : TableChange.Create.iceberg(permit, kind, claims, metadataLocation)
                        .at(document.currentSnapshotId());
        return new Draft(
                change, exists ? permit.entry().id() : claims.getFirst().id(), null, result, owned, false);
    }

    private Locations.Return compare(Permit dropped, Kind kind, String metadataLocation, Document document) {
        String last = dropped.entry().metadataLocation();
        if (dropped.entry().kind() != kind || last == null) {
            return Locations.Return.OTHER_TABLE;
        }
        if (Location.normalize(last).equals(Location.normalize(metadataLocation))) {
            return Locations.Return.AS_IT_WAS;
        }
        // Another catalog may have committed meanwhile, and removed that file. Then nothing is left to restore.
        return files.find(dropped, kind, last)
                        .map(Document::uuid)
                        .orElse(document.uuid())
                        .equals(document.uuid())
                ? Locations.Return.OTHER_VERSION
                : Locations.Return.OTHER_TABLE;
    }

    /// A file outside the table's folders must lie in one that the caller could have claimed for it.
    private void checkReferences(Permit permit, List<String> files, List<ObjectStore> owned) {
        Folders.outside(files, owned).forEach(folder -> locations.adopt(permit, folder));
    }

    private static List<ObjectStore> stores(List<Reservation> claims) {
        return claims.stream().map(Reservation::store).toList();
    }
}
