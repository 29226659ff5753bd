package io.monodon.access;

import io.monodon.base.ErrorCode;
import io.monodon.db.Records;
import io.monodon.db.RuledGrant;
import io.monodon.db.Tree;
import io.monodon.lance.expr.rules.CallerValues;
import io.monodon.lance.expr.rules.RowRule;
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
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Gives and takes away privileges. Nobody does either with a privilege that they do not hold.
@Singleton
public record Grants(Tree tree, Gatekeeper gatekeeper, Fit fit) {
    /// Knows the columns of tables.
    public interface Fit {
        /// Fails, with the cause, if a rule does not fit the permit's entry.
        void check(Permit permit, RowRule rule);
    }

    /// @param on the entry itself, or the namespace that it inherits the grant from
    public record Grant(
            String subject,
            Privilege privilege,
            Name on,
            @Nullable RowRule rule) {}

    /// Every grant that holds for an entry, its own first.
    public List<Grant> list(Caller caller, Name name) {
        Permit permit = gatekeeper.admit(caller, Action.GRANT, name);
        List<UUID> entries = tree.upwardsFrom(permit.entry().id());
        List<GrantRecord> grants =
                Records.call(() -> GrantRecord.list("key.entryId in ?1 order by key.subject, key.privilege", entries));
        int depth = name.parts().size();
        return grants.stream()
                .sorted(Comparator.comparingInt(grant -> entries.indexOf(grant.key.entryId())))
                .map(grant -> new Grant(
                        grant.key.subject(),
                        grant.key.privilege(),
                        name.prefix(Math.max(0, depth - entries.indexOf(grant.key.entryId()))),
                        grant.rule == null ? null : RuledGrant.read(grant.rule)))
                .toList();
    }

    /// An entry has one owner, so granting `OWN` takes it from whoever had it, who is returned.
    ///
    /// @param rule takes the place of any that the grant had; null for the whole of each table
    public Optional<String> grant(
            Caller caller, Name name, Subject subject, Privilege privilege, @Nullable RowRule rule) {
        Permit permit = gatekeeper.admit(caller, Action.GRANT, name);
        Entry entry = check(permit, privilege);
        String stored = rule == null || rule.limitsNothing() ? null : checked(permit, privilege, rule);
        if (privilege == Privilege.CREATE && entry.kind() != Kind.NAMESPACE) {
            throw ErrorCode.INVALID_INPUT.error("CREATE is granted on a namespace, which " + name + " is not");
        }
        if (privilege == Privilege.OWN) {
            return Ownership.transfer(caller, name, entry, subject);
        }
        AuditLog.apply(
                caller,
                "add_grant",
                name,
                privilege + " to " + subject + (stored == null ? "" : " with the rule " + stored),
                () -> Subjects.missing(subject),
                () -> {
                    SubjectRecord.ensureIfExternal(subject);
                    GrantRecord.ensure(entry.id(), subject, privilege, stored);
                });
        return Optional.empty();
    }

    private String checked(Permit permit, Privilege privilege, RowRule rule) {
        if (privilege != Privilege.READ && privilege != Privilege.WRITE) {
            throw ErrorCode.INVALID_INPUT.error("Only a grant of READ or WRITE takes a rule");
        }
        if (permit.entry().kind() == Kind.ICEBERG_VIEW || permit.entry().kind() == Kind.GENERIC_TABLE) {
            throw ErrorCode.INVALID_INPUT.error(
                    "A rule goes on a Lance or Iceberg table, or on a namespace of them, which " + permit.name()
                            + " is not");
        }
        String stored = RuledGrant.write(rule);
        rule.check();
        fit.check(permit, rule.forCaller(CallerValues.NOBODY));
        return stored;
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
