package io.monodon.catalog;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.model.Action;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.storage.ObjectStore;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Turns permits into stores. Every location lies under a storage root, and no two entries' locations overlap.
@Singleton
public final class Locations {
    /// The folder of a dropped table is read with the rights of a table that still borrows it.
    private static final String OVERLAPPING = """
            SELECT folder, coalesce(entry_id, (
                SELECT borrower FROM loan JOIN entry ON id = borrower WHERE below(loan.folder) && below(location.folder) LIMIT 1))
            FROM location WHERE below(folder) && below(?) LIMIT 2""";

    private final StorageRoots roots;
    private final Database database;
    private final Gatekeeper gatekeeper;

    public Locations(StorageRoots roots, Database database, Gatekeeper gatekeeper) {
        this.roots = roots;
        this.database = database;
        this.gatekeeper = gatekeeper;
    }

    private record Claim(String folder, @Nullable UUID owner) {}

    /// The store confined to the permit's table. This runs no SQL.
    public ObjectStore open(Permit permit) {
        String location = permit.entry().location();
        if (location == null) {
            throw ErrorCode.INVALID_INPUT.error(permit.name() + " has no files in this catalog");
        }
        return roots.open(location);
    }

    /// The store at a folder that the permit's table refers to, such as a manifest's base path. Outside the table's
    /// own folder this runs SQL, and the caller must be allowed to read the table that owns the place, if one does.
    public ObjectStore openReferenced(Permit permit, String location) {
        String folder = StorageRoots.normalize(location);
        ObjectStore store = roots.open(folder);
        if (permit.find()
                .map(Entry::location)
                .filter(own -> StorageRoots.contains(own, folder))
                .isEmpty()) {
            for (Claim claim : overlapping(folder)) {
                if (!StorageRoots.contains(claim.folder(), folder)) {
                    throw ErrorCode.FORBIDDEN.error("Location " + folder + " holds the folder of another table");
                }
                if (claim.owner() == null
                        || gatekeeper
                                .admit(permit.caller(), Action.READ, claim.owner())
                                .isEmpty()) {
                    throw ErrorCode.FILE_NOT_FOUND.error("The table at " + claim.folder() + " has been dropped");
                }
            }
        }
        return store;
    }

    /// A new folder, named by a new id, in the storage root of the permit's namespace. This runs no SQL.
    public Reservation reserve(Permit permit) {
        UUID id = UUID.randomUUID();
        return new Reservation(id, generated(permit, id.toString()), false);
    }

    /// A folder that an earlier request may have been given by [#reserve(Permit)] under the id `earlier`, as in a
    /// staged creation. Any other folder is adopted.
    public Reservation resume(Permit permit, String location, String earlier) {
        Reservation place = adopt(permit, location);
        boolean given = place.store().location().endsWith("/" + earlier)
                && generated(permit, earlier).location().equals(place.store().location())
                // A Lance table that was deregistered leaves a folder of such a name too.
                && place.store().firstNames("_versions", 1).isEmpty();
        return new Reservation(place.id(), place.store(), !given);
    }

    /// A folder of the caller's choosing for a new table. It must be empty, since a purge deletes it whole.
    public Reservation reserve(Permit permit, String location) {
        Reservation place = adopt(permit, location);
        if (!place.store().list("").isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("Location " + location + " is not empty");
        }
        return new Reservation(place.id(), place.store(), false);
    }

    /// A folder of the caller's choosing that may hold files already, as for registering a table.
    public Reservation adopt(Permit permit, String location) {
        permit.require(Action.CREATE, Action.WRITE);
        String folder = StorageRoots.normalize(location);
        ObjectStore store = roots.open(folder);
        if (!overlapping(folder).isEmpty()) {
            throw overlap(folder);
        }
        return new Reservation(UUID.randomUUID(), store, true);
    }

    /// Every folder that the permit's entry owns. An Iceberg table gains one when its write paths move.
    public List<ObjectStore> owned(Permit permit) {
        return database.query(
                Sql.of(
                        "SELECT folder FROM location WHERE entry_id = ?",
                        permit.entry().id()),
                row -> roots.open(row.getString(1)));
    }

    static MonodonException overlap(Object folders) {
        return ErrorCode.INVALID_INPUT.error("Location " + folders + " overlaps the location of another table or view");
    }

    /// A folder, which nobody owns, for clients that choose their own table locations below a namespace's.
    public String suggestion(Permit namespace) {
        Entry entry = namespace.entry(Kind.NAMESPACE);
        String root = entry.properties()
                .getOrDefault(Entry.STORAGE_ROOT, namespace.storageRoot().orElse(StorageRoots.DEFAULT));
        return roots.named(root).location() + "/" + entry.id();
    }

    private ObjectStore generated(Permit permit, String id) {
        permit.require(Action.CREATE);
        return roots.named(permit.storageRoot().orElse(StorageRoots.DEFAULT)).child(id);
    }

    private List<Claim> overlapping(String folder) {
        return database.query(
                Sql.of(OVERLAPPING, folder), row -> new Claim(row.getString(1), row.getObject(2, UUID.class)));
    }
}
