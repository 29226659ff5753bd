package io.monodon.access;

import io.monodon.base.ErrorCode;
import io.monodon.db.Tree;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import java.util.List;
import java.util.Optional;

/// Proof that a caller may do an action on a name, with what the name stood for at that moment.
public final class Permit {
    private final Caller caller;
    private final Action action;
    private final Name name;
    private final Tree.Resolution found;

    Permit(Caller caller, Action action, Name name, Tree.Resolution found) {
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

    /// Guards against using a permit for more than it was asked for.
    public void require(Action... anyOf) {
        if (!List.of(anyOf).contains(action)) {
            throw ErrorCode.FORBIDDEN.error("A permit to %s %s does not cover this call".formatted(action, name));
        }
    }
}
