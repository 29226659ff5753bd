package io.monodon.access;

import io.monodon.base.ErrorCode;
import io.monodon.db.Tree;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Name;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.UUID;

/// The one place where access is decided. Nothing is cached, so no replica is ever stale.
@Singleton
public final class Gatekeeper {
    private final Tree tree;

    public Gatekeeper(Tree tree) {
        this.tree = tree;
    }

    /// Looks a name up in one statement and allows an action on it. The name need not exist: ask the permit.
    public Permit admit(Caller caller, Action action, Name name) {
        if (!caller.equals(Caller.ADMIN) && !caller.equals(Caller.SYSTEM)) {
            throw ErrorCode.FORBIDDEN.error("%s may not %s %s".formatted(caller.name(), action, name));
        }
        return new Permit(caller, action, name, tree.resolve(name));
    }

    /// Admits the same request again, to see the name as it is now.
    public Permit renew(Permit permit) {
        return admit(permit.caller(), permit.action(), permit.name());
    }

    /// Admits an action on an entry known by its id, unless it is gone.
    public Optional<Permit> admit(Caller caller, Action action, UUID id) {
        return tree.nameOf(id)
                .map(name -> admit(caller, action, name))
                .filter(permit -> permit.find().map(Entry::id).equals(Optional.of(id)));
    }
}
