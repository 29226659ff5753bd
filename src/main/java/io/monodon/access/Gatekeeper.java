package io.monodon.access;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.Tree;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.model.ParkedState;
import io.monodon.model.Privilege;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// The one place where access is decided. Nothing is cached, so no replica is ever stale.
@Singleton
public final class Gatekeeper {
    private final Tree tree;
    private final boolean underRules;

    @Inject
    public Gatekeeper(Tree tree) {
        this(tree, false);
    }

    private Gatekeeper(Tree tree, boolean underRules) {
        this.tree = tree;
        this.underRules = underRules;
    }

    /// The gatekeeper for work that holds a caller to the permit's [rules][Permit#rules]. Any other refuses a caller
    /// who
    /// has only some of a table's rows or columns, so that work which knows nothing of rules shows nothing.
    public Gatekeeper underRules() {
        return new Gatekeeper(tree, true);
    }

    /// Admits the same action on the same table again, to see it as it is now, unless it is gone. Work that began
    /// without
    /// rules does not go on under some.
    public Optional<Permit> renewById(Permit permit) {
        return (permit.hasRules() ? underRules() : this)
                .admit(permit.caller(), permit.action(), permit.entry().id());
    }

    /// Looks a name up in one statement and allows an action on it. The name need not exist: ask the permit.
    public Permit admit(Caller caller, Action action, Name name) {
        Tree.Resolution found =
                action == Action.LIST ? checkValid(tree.resolveToList(caller, name)) : resolve(caller, name);
        return decide(caller, action, name, found, null);
    }

    /// Admits the same request again, to see the name as it is now.
    public Permit renew(Permit permit) {
        return admit(permit.caller(), permit.action(), permit.name());
    }

    /// Admits an action on an entry known by its id, unless it is gone.
    public Optional<Permit> admit(Caller caller, Action action, UUID id) {
        return tree.nameOf(id).flatMap(name -> {
            Tree.Resolution found = resolve(caller, name);
            return found.entry() == null || !found.entry().id().equals(id)
                    ? Optional.empty()
                    : Optional.of(decideUnnamed(caller, action, name, found, null));
        });
    }

    /// Admits an action on a dropped or staged table, by the grants on it and on the namespaces that were above it.
    public Optional<Permit> admitParked(Caller caller, Action action, UUID id) {
        return tree.parked(caller, id)
                .map(parked ->
                        decideUnnamed(caller, action, parked.name(), checkValid(parked.found()), parked.state()));
    }

    /// As [#admit(Caller, Action, UUID)], for choosing among entries: a refusal is no error, and is not audited.
    public Optional<Permit> admitIfAllowed(Caller caller, Action action, UUID id) {
        return tree.nameOf(id)
                .flatMap(name -> admitIfAllowed(caller, action, name))
                .filter(permit -> permit.find().map(Entry::id).equals(Optional.of(id)));
    }

    /// As [#admit(Caller, Action, Name)], but a refusal is no error.
    public Optional<Permit> admitIfAllowed(Caller caller, Action action, Name name) {
        Tree.Resolution found = resolve(caller, name);
        return allows(caller, action, name, found)
                ? Optional.of(new Permit(caller, action, name, found, null))
                : Optional.empty();
    }

    /// As [#admitIfAllowed], for an entry that is out of the tree.
    public Optional<Permit> admitParkedIfAllowed(Caller caller, Action action, UUID id) {
        return tree.parked(caller, id)
                .filter(parked -> allows(caller, action, parked.name(), checkValid(parked.found())))
                .map(parked -> new Permit(caller, action, parked.name(), parked.found(), parked.state()));
    }

    /// Fails unless the caller is an administrator.
    public Permit administer(Caller caller) {
        return admit(caller, Action.ADMINISTER, Name.ROOT);
    }

    /// Fails if the caller's credential has been revoked, as every admission does. For calls that name nothing.
    public void verify(Caller caller) {
        if (caller.credential() != null) {
            var _ = resolve(caller, Name.ROOT);
        }
    }

    /// Fails unless the caller may reach files that belong to no table.
    public void admitUnowned(Caller caller, String folder) {
        if (!caller.isUnrestricted()
                && Collections.disjoint(resolve(caller, Name.ROOT).held(), Set.of(Privilege.REGISTER, Privilege.OWN))) {
            throw refuse(
                    caller,
                    Action.READ,
                    "%s needs the privilege REGISTER for %s, whose files belong to no table"
                            .formatted(caller.name(), folder));
        }
    }

    /// Notes the denial of something that has no name.
    public MonodonException refuse(Caller caller, Action action, String reason) {
        Permit.note(caller, action, Name.ROOT, false);
        return ErrorCode.FORBIDDEN.error(reason);
    }

    private Tree.Resolution resolve(Caller caller, Name name) {
        return checkValid(tree.resolve(caller, name));
    }

    private static Tree.Resolution checkValid(Tree.Resolution found) {
        if (!found.valid()) {
            throw ErrorCode.UNAUTHENTICATED.error("The key or token has been revoked or has expired");
        }
        return found;
    }

    private Permit decide(
            Caller caller, Action action, Name name, Tree.Resolution found, @Nullable ParkedState parked) {
        boolean allowed = allows(caller, action, name, found);
        AuditNotes.decided(caller, action, name, allowed, found);
        if (!allowed && underRules().allows(caller, action, name, found)) {
            throw Permit.needsWhole(caller, name);
        }
        if (!allowed) {
            throw Permit.denial(
                    caller, action.needs(), action == Action.CREATE && !name.isRoot() ? name.parent() : name);
        }
        return new Permit(caller, action, name, found, parked);
    }

    /// The caller did not give the name, so a refusal must not tell it.
    private Permit decideUnnamed(
            Caller caller, Action action, Name name, Tree.Resolution found, @Nullable ParkedState parked) {
        try {
            return decide(caller, action, name, found, parked);
        } catch (MonodonException e) {
            throw e.code() == ErrorCode.FORBIDDEN
                    ? ErrorCode.FORBIDDEN.error(
                            "%s needs the privilege %s on the table concerned".formatted(caller.name(), action.needs()))
                    : e;
        }
    }

    private boolean allows(Caller caller, Action action, Name name, Tree.Resolution found) {
        if (action == Action.CREATE) {
            return found.heldAbove().contains(Privilege.CREATE);
        }
        Entry entry = found.entry();
        if (entry == null) {
            // Only those with business in a place learn that a name there is free.
            return found.held().contains(Privilege.DESCRIBE) || found.held().contains(Privilege.CREATE);
        }
        if (Permit.isRuled(found, action.needs())) {
            return underRules;
        }
        // An Iceberg view has no rows of its own, and its tables are read under the reader's rules.
        if (found.held().contains(action.needs())
                || (action == Action.READ
                        && entry.kind() == Kind.ICEBERG_VIEW
                        && !found.ruled().isEmpty())) {
            return true;
        }
        // Clients look at each namespace on the way to a table.
        return action.needs() == Privilege.DESCRIBE
                && entry.kind() == Kind.NAMESPACE
                && (name.isRoot() || found.held().contains(Privilege.CREATE) || tree.leadsToGrant(caller, entry.id()));
    }
}
