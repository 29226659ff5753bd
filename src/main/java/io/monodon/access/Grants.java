package io.monodon.access;

import io.monodon.base.ErrorCode;
import io.monodon.db.Records;
import io.monodon.db.Tree;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.model.Privilege;
import io.monodon.model.Subject;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;

/// Gives and takes away privileges. Nobody does either with a privilege that they do not hold.
@Singleton
public record Grants(Tree tree, Gatekeeper gatekeeper) {
    /// @param on the entry itself, or the namespace that it inherits the grant from
    public record Grant(String subject, Privilege privilege, Name on) {}

    /// Every grant that holds for an entry, its own first.
    public List<Grant> list(Caller caller, Name name) {
        Permit permit = gatekeeper.admit(caller, Action.GRANT, name);
        List<UUID> entries = tree.upwardsFrom(permit.entry().id());
        List<GrantRecord> grants =
                Records.call(() -> GrantRecord.list("key.entryId in ?1 order by key.subject, key.privilege", entries));
        int depth = name.parts().size();
        return grants.stream()
                .map(grant -> grant.key)
                .sorted(Comparator.comparingInt(key -> entries.indexOf(key.entryId())))
                .map(key -> new Grant(
                        key.subject(),
                        key.privilege(),
                        name.prefix(Math.max(0, depth - entries.indexOf(key.entryId())))))
                .toList();
    }

    /// An entry has one owner, so granting `OWN` takes it from whoever had it.
    public void grant(Caller caller, Name name, Subject subject, Privilege privilege) {
        Entry entry = check(gatekeeper.admit(caller, Action.GRANT, name), privilege);
        if (privilege == Privilege.CREATE && entry.kind() != Kind.NAMESPACE) {
            throw ErrorCode.INVALID_INPUT.error("CREATE is granted on a namespace, which " + name + " is not");
        }
        AuditLog.apply(caller, "add_grant", name, privilege + " to " + subject, () -> Subjects.missing(subject), () -> {
            SubjectRecord.ensureIfExternal(subject);
            GrantRecord.ensure(entry.id(), subject, privilege);
        });
    }

    /// Takes a grant away from what has the name, and from the dropped tables that had it.
    public void revoke(Caller caller, Name name, Subject subject, Privilege privilege) {
        var holders = new ArrayList<Permit>();
        for (UUID id : tree.parkedAs(name)) {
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
        List<GrantRecord.Key> grants = holders.stream()
                .map(permit -> new GrantRecord.Key(check(permit, privilege).id(), subject.toString(), privilege))
                .toList();
        AuditLog.apply(
                caller,
                "remove_grant",
                name,
                privilege + " from " + subject,
                () -> ErrorCode.NOT_FOUND.error(
                        "%s has no grant of %s on %s itself".formatted(subject, privilege, name.id())),
                () -> Records.expectRows(GrantRecord.delete("key in ?1", grants)));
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
