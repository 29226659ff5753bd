package io.monodon.catalog;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.ParkedState;
import io.monodon.model.Privilege;
import io.monodon.storage.Location;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.roots.StorageRoots;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Turns permits into stores. Every location lies under a storage root, and no two entries' locations overlap.
@Singleton
public record Locations(StorageRoots roots, Database database, Gatekeeper gatekeeper, BytesWritten written) {
    private static final String BORROWERS = "SELECT DISTINCT borrower FROM loan WHERE below(folder) @> below(?)";

    /// The store confined to the permit's table. This runs no SQL.
    public ObjectStore open(Permit permit) {
        String location = permit.entry().location();
        if (location == null) {
            throw ErrorCode.INVALID_INPUT.error(permit.name() + " has no files in this catalog");
        }
        return roots.open(location).metered(written.meter(permit));
    }

    /// The store at a folder that the permit's table refers to, such as a manifest's base path. Outside the table's
    /// own folder this runs SQL, and the caller must be allowed to read the place.
    public ObjectStore openReferenced(Permit permit, String location) {
        String folder = Location.normalize(location);
        ObjectStore store = roots.open(folder);
        Entry table = permit.find().orElse(null);
        if (table != null && table.location() != null && Location.contains(table.location(), /* location= */ folder)) {
            return store;
        }
        FolderOwner claim = holder(folder);
        if (claim != null && table != null && claim.owner().equals(table.id())) {
            return store;
        }
        // What a change reads may end up in its table. A writer who named any folder could otherwise have the
        // server, or a better placed caller, copy it for them.
        boolean copies = permit.action() == Action.WRITE || permit.caller().equals(Caller.SYSTEM);
        if (copies && (table == null || !borrowers(folder).contains(table.id()))) {
            throw ErrorCode.FORBIDDEN.error(permit.name() + " refers to files outside its own folders, in " + folder);
        }
        // Whoever reads a clone under rules reads what it borrows from a table that is gone under the same rules.
        boolean inherited = permit.hasRules()
                && (claim == null || claim.parked())
                && borrowers(folder).contains(permit.entry().id());
        if (!inherited) {
            checkReadable(permit.caller(), folder, claim);
        }
        return store;
    }

    /// Fails unless the caller may read a folder.
    public void checkReadable(Caller caller, String location) {
        String folder = Location.normalize(location);
        var _ = roots.open(folder);
        checkReadable(caller, folder, holder(folder));
    }

    /// As [#checkReadable(Caller, String)], for choosing among folders.
    public boolean isReadable(Caller caller, String location) {
        try {
            checkReadable(caller, location);
            return true;
        } catch (MonodonException e) {
            e.rethrowUnless(ErrorCode.FORBIDDEN);
            return false;
        }
    }

    private @Nullable FolderOwner holder(String folder) {
        FolderOwner claim = FolderOwner.overlapping(database, folder).orElse(null);
        if (claim != null && !claim.holds(folder)) {
            throw ErrorCode.FORBIDDEN.error("Location " + folder + " holds the folder of another table");
        }
        return claim;
    }

    /// Files without a live owner are read with the rights on any table that borrows them.
    private void checkReadable(Caller caller, String folder, @Nullable FolderOwner claim) {
        boolean live = claim != null && !claim.parked();
        if (!live
                && borrowers(folder).stream()
                        .anyMatch(borrower -> gatekeeper
                                .admitIfAllowed(caller, Action.READ, borrower)
                                .isPresent())) {
            return;
        }
        if (claim == null) {
            gatekeeper.admitUnowned(caller, folder);
        } else if (admit(caller, Action.READ, claim).isEmpty()) {
            throw ErrorCode.FILE_NOT_FOUND.error("The table at " + claim.folder() + " has been dropped");
        }
    }

    /// Admits an action on whichever entry owns a location, even one that is staged or dropped.
    public Permit admitAt(Caller caller, Action action, String location) {
        String place = Location.normalize(location);
        gatekeeper.verify(caller);
        Permit owner = FolderOwner.overlapping(database, place)
                .filter(claim -> claim.holds(place))
                .flatMap(claim -> admit(caller, action, claim))
                .orElseThrow(() -> gatekeeper.refuse(caller, action, "No table has its files at " + place));
        if (owner.parked().filter(state -> state != ParkedState.STAGED).isPresent()) {
            // Nobody else has business there.
            owner.demand(Action.DROP, Privilege.MANAGE);
            // Unless it is told otherwise, Spark deletes a table's files itself once it has dropped the table.
            if (action == Action.WRITE) {
                throw gatekeeper.refuse(
                        caller,
                        action,
                        owner.name()
                                + " is dropped, and only the server deletes its files; in Spark, set rest-catalog-purge=true");
            }
        }
        return owner;
    }

    private Optional<Permit> admit(Caller caller, Action action, FolderOwner claim) {
        // It may have been dropped or restored since the claim was read.
        return gatekeeper
                .admit(caller, action, claim.owner())
                .or(() -> gatekeeper.admitParked(caller, action, claim.owner()));
    }

    /// A new folder, named by a new id, in the storage root of the permit's namespace. This runs no SQL.
    public Reservation reserve(Permit permit) {
        permit.require(Action.CREATE);
        UUID id = UUID.randomUUID();
        return new Reservation(
                id,
                roots.named(permit.storageRoot().orElse(StorageRoots.DEFAULT))
                        .child(id.toString())
                        .metered(written.meter(permit, id)),
                false,
                null);
    }

    /// A folder of the caller's choosing for a new table. It must be empty, since a purge deletes it whole.
    public Reservation reserve(Permit permit, String location) {
        Reservation place = adopt(permit, location);
        if (!place.store().isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("Location " + location + " is not empty");
        }
        return new Reservation(place.id(), place.store(), false, place.replaced());
    }

    /// A folder of the caller's choosing that may hold files already. If it is that of a staged table, the new claim
    /// ends that one.
    public Reservation adopt(Permit permit, String location) {
        return adopt(permit, location, _ -> Return.OTHER_TABLE);
    }

    /// How a table that is being registered stands to the dropped one whose folder it wants.
    public enum Return {
        OTHER_TABLE,
        /// The same table, at a version that may lack what its releases pin.
        OTHER_VERSION,
        AS_IT_WAS
    }

    /// As [#adopt(Permit, String)], for registering. A dropped table gives its folder up only to itself, and then its
    /// releases pass to the new entry.
    public Reservation adopt(Permit permit, String location, Function<Permit, Return> compare) {
        permit.require(Action.CREATE, Action.WRITE);
        if (permit.action() == Action.WRITE) {
            permit.demand(Action.ALTER, Privilege.MANAGE);
        }
        String folder = Location.normalize(location);
        UUID id = UUID.randomUUID();
        ObjectStore store = roots.open(folder).metered(written.meter(permit, id));
        store.provider().checkVendable(new Location(folder));
        FolderOwner claim = FolderOwner.overlapping(database, folder).orElse(null);
        if (claim == null) {
            if (!permit.caller().isUnrestricted() && !store.isEmpty()) {
                gatekeeper.admitUnowned(permit.caller(), folder);
            }
            return new Reservation(id, store, true, null);
        }
        Permit earlier = Optional.of(claim)
                .filter(FolderOwner::parked)
                .flatMap(_ -> gatekeeper.admitParkedIfAllowed(permit.caller(), Action.DROP, claim.owner()))
                .orElseThrow(() -> overlap(folder));
        boolean exact = claim.folder().equals(folder);
        if (earlier.parked().orElseThrow() == ParkedState.DROPPED) {
            switch (exact ? compare.apply(earlier) : Return.OTHER_TABLE) {
                case OTHER_TABLE ->
                    throw ErrorCode.INVALID_INPUT.error(
                            "Location %s overlaps that of the dropped table %s. Restore it, or end it by DELETE /api/v1/dropped/%s"
                                    .formatted(folder, earlier.name(), claim.owner()));
                case OTHER_VERSION -> ReleaseTags.checkUnpinned(earlier, "restore the table instead");
                case AS_IT_WAS -> {}
            }
        }
        if (!exact) {
            throw overlap(folder);
        }
        earlier.demandMoveTo(permit.name());
        boolean staged = earlier.parked().orElseThrow() == ParkedState.STAGED;
        return new Reservation(id, store, !staged || earlier.entry().adopted(), claim.owner());
    }

    /// Every folder that the permit's entry owns. An Iceberg table gains one when its write paths move.
    public List<ObjectStore> owned(Permit permit) {
        return database.query(
                Sql.of(
                        "SELECT folder FROM location WHERE entry_id = ? ORDER BY folder",
                        permit.entry().id()),
                row -> roots.open(row.getString(1)).metered(written.meter(permit)));
    }

    static MonodonException overlap(Object folders) {
        return ErrorCode.INVALID_INPUT.error(
                "Location " + folders + " overlaps the location of another table or view, which may be a dropped one");
    }

    /// A folder, which nobody owns, for clients that choose their own table locations below a namespace's.
    public String suggestion(Permit namespace) {
        Entry entry = namespace.entry(Kind.NAMESPACE);
        String root = entry.properties()
                .getOrDefault(Entry.STORAGE_ROOT, namespace.storageRoot().orElse(StorageRoots.DEFAULT));
        return roots.named(root).location() + "/" + entry.id();
    }

    private List<UUID> borrowers(String folder) {
        return database.query(Sql.of(BORROWERS, folder), row -> row.getObject(1, UUID.class));
    }
}
