package io.monodon.catalog;

import io.monodon.access.AuditLog;
import io.monodon.access.AuditNotes;
import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.Database;
import io.monodon.db.Rights;
import io.monodon.db.Sql;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.model.ParkedState;
import io.monodon.model.Periods;
import io.monodon.storage.Location;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Lists and restores the tables and views that have been dropped.
@Singleton
public record DroppedTables(
        Database database,
        Gatekeeper gatekeeper,
        Catalog catalog,
        Locations locations,
        Periods periods,
        ByteQuotas quotas) {
    private static final String LIST = Rights.ME + """
            SELECT number, id, full_name, kind, location, purge, caller, since
            FROM parked JOIN entry ON id = entry_id
            WHERE state = 'DROPPED' AND number < ? AND full_name[:?] = ?::text[] AND (? OR %s && '{MANAGE,OWN}')
            ORDER BY number DESC LIMIT ?""".formatted(Rights.on("ancestors || id"));
    private static final String RESTORE = """
            WITH back AS (DELETE FROM parked WHERE entry_id = ? AND state = 'DROPPED' RETURNING entry_id)
            UPDATE entry SET parent_id = ?, name = ? FROM back WHERE id = entry_id""";

    /// @param id the name that it had
    /// @param purge whether its files go when it expires
    public record Dropped(
            long number,
            UUID uuid,
            Name id,
            Kind kind,
            @Nullable String location,
            boolean purge,
            String droppedBy,
            Instant dropped,
            Instant expires) {}

    /// The latest drops at or below a name that the caller manages, before the one numbered `before`.
    public List<Dropped> list(Caller caller, Name within, long before, int limit) {
        gatekeeper.verify(caller);
        Sql sql = Rights.of(
                caller,
                LIST,
                before,
                within.parts().size(),
                within.parts().toArray(String[]::new),
                caller.isUnrestricted(),
                limit);
        return database.query(
                sql,
                row -> new Dropped(
                        row.getLong(1),
                        row.getObject(2, UUID.class),
                        new Name(Database.texts(row, 3)),
                        Kind.valueOf(row.getString(4)),
                        row.getString(5),
                        row.getBoolean(6),
                        row.getString(7),
                        Database.instant(row, 8),
                        Database.instant(row, 8).plus(periods.undrop())));
    }

    /// Puts a table back with its history and grants, under its old name unless another is given. Namespaces that
    /// went with it are made anew.
    public Name restore(Caller caller, UUID id, @Nullable Name as) {
        Permit dropped = admit(caller, Action.ALTER, id);
        Name name = Objects.requireNonNullElse(as, dropped.name());
        name.checkRoutable();
        dropped.demandMoveTo(name);
        checkFiles(dropped);
        catalog.ensureNamespace(caller, name.parent(), name);
        Permit target = gatekeeper.admit(caller, Action.CREATE, name);
        target.checkFree(dropped.entry().kind());
        quotas.checkMove(dropped, target);
        AuditLog.apply(
                database,
                caller,
                "restore",
                name,
                "dropped as " + dropped.name().id(),
                () -> missing(id),
                Sql.of(RESTORE, id, target.parent().id(), name.last()));
        if (!name.equals(dropped.name())) {
            AuditNotes.applied(dropped, "restore", "as " + name.id());
        }
        return name;
    }

    public Permit admit(Caller caller, Action action, UUID id) {
        gatekeeper.verify(caller);
        return gatekeeper
                .admitParked(caller, action, id)
                .filter(permit -> permit.parked().orElseThrow() == ParkedState.DROPPED)
                .orElseThrow(() -> missing(id));
    }

    /// Some clients delete a table's files themselves once they have dropped it.
    private void checkFiles(Permit dropped) {
        Entry entry = dropped.entry();
        boolean gone = entry.version() > 0 && locations.open(dropped).isEmpty();
        if (entry.metadataLocation() != null) {
            String file = Location.normalize(entry.metadataLocation());
            int slash = file.lastIndexOf('/');
            gone = locations
                    .openReferenced(dropped, file.substring(0, slash))
                    .stat(file.substring(slash + 1))
                    .isEmpty();
        }
        if (gone) {
            throw ErrorCode.INVALID_STATE.error(
                    dropped.name() + " cannot be restored: its files have been deleted from storage");
        }
    }

    static MonodonException missing(UUID id) {
        return ErrorCode.NOT_FOUND.error("No dropped table has the UUID " + id);
    }
}
