package io.monodon.access;

import io.monodon.base.ErrorCode;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.model.Privilege;
import io.monodon.model.Subject;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/// Gives and takes away privileges. Nobody does either with a privilege that they do not hold.
@Singleton
public final class Grants {
    private static final String LIST = """
            WITH RECURSIVE walk AS (
                SELECT id, parent_id, 0 AS height FROM entry WHERE id = ?
                UNION ALL
                SELECT entry.id, entry.parent_id, height + 1 FROM walk JOIN entry ON entry.id = walk.parent_id)
            SELECT subject, privilege, height FROM walk JOIN privilege ON entry_id = id ORDER BY height, subject, privilege""";

    private static final String ADD = """
            WITH added AS (INSERT INTO privilege VALUES (?, ?, ?) ON CONFLICT DO NOTHING) SELECT""";

    private static final String TRANSFER = """
            INSERT INTO privilege VALUES (?, ?, ?)
            ON CONFLICT (entry_id) WHERE privilege = 'OWN' DO UPDATE SET subject = excluded.subject""";

    private static final String REMOVE =
            "DELETE FROM privilege WHERE entry_id = ANY (?::uuid[]) AND subject = ? AND privilege = ?";
    private static final String DROPPED = "SELECT entry_id FROM parked WHERE full_name = ?::text[]";

    private final Database database;
    private final Gatekeeper gatekeeper;

    public Grants(Database database, Gatekeeper gatekeeper) {
        this.database = database;
        this.gatekeeper = gatekeeper;
    }

    /// @param on the entry itself, or the namespace that it inherits the grant from
    public record Grant(String subject, Privilege privilege, Name on) {}

    /// Every grant that holds for an entry, its own first.
    public List<Grant> list(Caller caller, Name name) {
        Permit permit = gatekeeper.admit(caller, Action.GRANT, name);
        int depth = name.parts().size();
        return database.query(
                Sql.of(LIST, permit.entry().id()),
                row -> new Grant(
                        row.getString(1),
                        Privilege.valueOf(row.getString(2)),
                        new Name(name.parts().subList(0, Math.max(0, depth - row.getInt(3))))));
    }

    /// An entry has one owner, so granting `OWN` takes it from whoever had it.
    public void grant(Caller caller, Name name, Subject subject, Privilege privilege) {
        Entry entry = check(gatekeeper.admit(caller, Action.GRANT, name), privilege);
        if (privilege == Privilege.CREATE && entry.kind() != Kind.NAMESPACE) {
            throw ErrorCode.INVALID_INPUT.error("CREATE is granted on a namespace, which " + name + " is not");
        }
        AuditLog.apply(
                database,
                caller,
                "add_grant",
                name,
                privilege + " to " + subject,
                () -> Subjects.missing(subject),
                Subjects.ensureIfExternal(subject),
                Sql.of(privilege == Privilege.OWN ? TRANSFER : ADD, entry.id(), subject.toString(), privilege.name()));
    }

    /// Takes a grant away from what has the name, and from the dropped tables that had it.
    public void revoke(Caller caller, Name name, Subject subject, Privilege privilege) {
        var holders = new ArrayList<Permit>();
        for (UUID id : database.query(
                Sql.of(DROPPED, (Object) name.parts().toArray(String[]::new)), row -> row.getObject(1, UUID.class))) {
            gatekeeper.admitParkedIfAllowed(caller, Action.GRANT, id).ifPresent(holders::add);
        }
        if (holders.isEmpty()) {
            holders.add(gatekeeper.admit(caller, Action.GRANT, name));
        } else {
            gatekeeper
                    .admitIfAllowed(caller, Action.GRANT, name)
                    .filter(permit -> permit.find().isPresent())
                    .ifPresent(holders::add);
        }
        UUID[] entries =
                holders.stream().map(permit -> check(permit, privilege).id()).toArray(UUID[]::new);
        AuditLog.apply(
                database,
                caller,
                "remove_grant",
                name,
                privilege + " from " + subject,
                () -> ErrorCode.NOT_FOUND.error(
                        "%s has no grant of %s on %s itself".formatted(subject, privilege, name.id())),
                Sql.of(REMOVE, entries, subject.toString(), privilege.name()));
    }

    private static Entry check(Permit permit, Privilege privilege) {
        Name name = permit.name();
        Entry entry = permit.entry();
        if (privilege == Privilege.REGISTER && !name.isRoot()) {
            throw ErrorCode.INVALID_INPUT.error("REGISTER is granted on the root, whose id is $");
        }
        if (privilege == Privilege.OWN && name.isRoot()) {
            throw ErrorCode.INVALID_INPUT.error(
                    "The root belongs to " + Subject.ADMINISTRATORS + "; change that role's members");
        }
        if (!permit.holds(Privilege.OWN)) {
            permit.demand(Action.GRANT, privilege);
        }
        return entry;
    }
}
