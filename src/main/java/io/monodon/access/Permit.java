package io.monodon.access;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.Tree;
import io.monodon.lance.expr.rules.CallerValues;
import io.monodon.lance.expr.rules.RowRule;
import io.monodon.model.Action;
import io.monodon.model.AuditTrail;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.model.ParkedState;
import io.monodon.model.Privilege;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Proof that a caller may do an action on a name, with what the name stood for at that moment.
public final class Permit {
    private final Caller caller;
    private final Action action;
    private final Name name;
    private final Tree.Resolution found;
    private final @Nullable ParkedState parked;

    Permit(Caller caller, Action action, Name name, Tree.Resolution found, @Nullable ParkedState parked) {
        this.parked = parked;
        this.caller = caller;
        this.action = action;
        this.name = name;
        this.found = found;
    }

    public Caller caller() {
        return caller;
    }

    public Action action() {
        return action;
    }

    public Name name() {
        return name;
    }

    /// Whatever has the name, of any kind.
    public Optional<Entry> find() {
        return Optional.ofNullable(found.entry());
    }

    public Optional<Entry> find(Kind kind) {
        return find().filter(entry -> entry.kind() == kind);
    }

    /// The entry, or that kind's "not found" when the name is free or is something else.
    public Entry entry(Kind kind) {
        if (kind == Kind.LANCE_TABLE && find(Kind.ICEBERG_TABLE).isPresent() && holds(Privilege.DESCRIBE)) {
            throw ErrorCode.TABLE_NOT_FOUND.error(name + " is an Iceberg table, and this needs a Lance table");
        }
        return find(kind).orElseThrow(() -> kind.missing(name));
    }

    /// The entry, for code that serves every kind.
    public Entry entry() {
        return find().orElseThrow(() -> ErrorCode.TABLE_NOT_FOUND.error("Nothing has the name " + name));
    }

    public boolean hasParent() {
        return found.parent() != null;
    }

    /// The namespace that holds the name, or would. Fails with `NAMESPACE_NOT_FOUND`.
    public Entry parent() {
        if (name.isRoot()) {
            throw ErrorCode.INVALID_INPUT.error("This cannot be done to the root namespace");
        }
        if (found.parent() == null) {
            throw Kind.NAMESPACE.missing(name.parent());
        }
        return found.parent();
    }

    /// The storage root that the parent has picked or inherited, if any.
    public Optional<String> storageRoot() {
        return Optional.ofNullable(found.storageRoot());
    }

    /// Fails unless something of this kind could be given the name now.
    public void checkFree(Kind kind) {
        if (found.entry() != null) {
            throw kind.takenBy(found.entry().kind(), name);
        }
        var _ = parent();
        name.checkRoutable();
    }

    /// Why the entry is out of the tree, if it is.
    public Optional<ParkedState> parked() {
        return Optional.ofNullable(parked);
    }

    /// All of the caller's privileges on the entry.
    public Set<Privilege> held() {
        return found.held();
    }

    /// See [Tree.Resolution#childStamp].
    public @Nullable Long childStamp() {
        return found.childStamp();
    }

    /// Whether the caller has it for the whole entry. Under a rule, `DESCRIBE` covers only the name and the properties.
    public boolean holds(Privilege privilege) {
        return found.held().contains(privilege);
    }

    /// Whether the caller sees only some of the table's rows or columns, and so nothing that counts or measures it.
    public boolean isRestricted() {
        return isRuled(found, Privilege.READ);
    }

    /// The privileges that the caller has only for some of the table's rows or columns.
    public Set<Privilege> heldUnderRules() {
        return Stream.of(Privilege.READ, Privilege.WRITE)
                .filter(privilege -> isRuled(found, privilege))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /// Whether rules limit the permit's own action.
    public boolean hasRules() {
        return isRuled(found, action.needs());
    }

    /// The rules under which the caller has `READ` or `WRITE`, with the caller's values in them. None if they have it
    /// for
    /// the whole table, or not at all.
    public List<RowRule> rules(Privilege privilege) {
        if (!isRuled(found, privilege)) {
            return List.of();
        }
        CallerValues values = Claims.valuesOf(caller);
        return found.ruled().stream()
                .filter(grant -> grant.privilege().implied().contains(privilege))
                .map(grant -> grant.rule().forCaller(values))
                .toList();
    }

    /// Whether the caller has a privilege on a table only under rules. A plain grant of `DESCRIBE` does not lift them,
    /// since it shows how many rows there are.
    static boolean isRuled(Tree.Resolution found, Privilege privilege) {
        Entry entry = found.entry();
        return !found.ruled().isEmpty()
                && entry != null
                && (entry.kind() == Kind.LANCE_TABLE || entry.kind() == Kind.ICEBERG_TABLE)
                && !found.held().contains(privilege == Privilege.DESCRIBE ? Privilege.READ : privilege)
                && found.ruled().stream()
                        .anyMatch(grant -> grant.privilege().implied().contains(privilege));
    }

    /// Fails if rules limit the permit's action, for a step that would reach the whole table.
    public void demandWhole() {
        if (hasRules()) {
            note(caller, action, name, false);
            throw needsWhole(caller, name);
        }
    }

    static MonodonException needsWhole(Caller caller, Name name) {
        return ErrorCode.FORBIDDEN.error(
                "%s has only some rows or columns of %s, and this call needs the whole table. Use SQL to read or change those: POST /api/v1/sql, or Flight SQL"
                        .formatted(caller.name(), name));
    }

    /// Guards against using a permit for more than it was asked for. A permit to create stands in for one to do
    /// `wanted` to what has the name already, as in an overwrite, only if the caller could have had that one.
    public void require(Action wanted, Action... others) {
        if (action != wanted && !List.of(others).contains(action)) {
            throw ErrorCode.FORBIDDEN.error("A permit to %s %s does not cover this call".formatted(action, name));
        }
        if (action == Action.CREATE && wanted != Action.CREATE) {
            demand(wanted, wanted.needs());
        }
    }

    /// Fails unless the caller also has a privilege that `purpose` needs here.
    public void demand(Action purpose, Privilege privilege) {
        note(caller, purpose, name, holds(privilege));
        if (!holds(privilege)) {
            throw denial(caller, privilege, name);
        }
    }

    /// Putting a table in another namespace gives it to those with grants there, which takes the right to grant.
    public void demandMoveTo(Name target) {
        if (target.isRoot() || !target.parent().equals(name.parent())) {
            demand(Action.GRANT, Privilege.GRANT);
        }
    }

    static void note(Caller caller, Action action, Name name, boolean allowed) {
        AuditTrail trail = caller.trail();
        if (trail != null) {
            trail.add(new AuditTrail.Step(action, name, allowed));
        }
    }

    static MonodonException denial(Caller caller, Privilege needed, Name name) {
        return ErrorCode.FORBIDDEN.error(
                name.isRoot() && needed == Privilege.OWN
                        ? caller.name() + " is not an administrator"
                        : "%s needs the privilege %s on %s"
                                .formatted(caller.name(), needed, name.isRoot() ? "the root" : name));
    }
}
