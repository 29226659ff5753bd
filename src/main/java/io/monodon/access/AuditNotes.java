package io.monodon.access;

import io.monodon.db.Tree;
import io.monodon.model.Action;
import io.monodon.model.AuditTrail;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Tells a request's trail what was decided and what has applied. A job has no trail.
public final class AuditNotes {
    private AuditNotes() {}

    static void decided(Caller caller, Action action, Name name, boolean admitted, Tree.Resolution found) {
        AuditTrail trail = caller.trail();
        if (trail != null && !admitted) {
            trail.add(new AuditTrail.Step(action, name, false));
        } else if (trail != null) {
            boolean entitled = found.entry() != null
                    || action == Action.CREATE
                    || !action.changes()
                    || found.held().contains(action.needs());
            trail.admit(new AuditTrail.Step(action, name, entitled, found.entry()));
        }
    }

    /// Notes a change of the permit's name. Without this, a creation or a drop is logged as having changed nothing.
    public static void applied(Permit permit, String action, String detail) {
        AuditTrail trail = permit.caller().trail();
        if (trail != null) {
            trail.applied(new AuditTrail.Change(action, permit.name(), detail));
        }
    }

    /// Keeps a request from having a second event for a change that was logged in its own transaction.
    public static void logged(Caller caller, @Nullable Name object) {
        AuditTrail trail = caller.trail();
        if (trail != null) {
            // Administrators are admitted at the root, whatever they change.
            trail.logged(Name.ROOT);
            Optional.ofNullable(object).ifPresent(trail::logged);
        }
    }
}
