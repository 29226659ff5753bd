package io.monodon.access;

import io.monodon.model.Action;
import io.monodon.model.AuditTrail;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// How a request ended, which gives the notes of its trail their outcomes.
///
/// @param line its method and path
/// @param status null if the client left before the reply
/// @param whole false if the reply broke off
public record AuditedRequest(
        String caller, String line, @Nullable Integer status, boolean whole) {
    /// After these, a commit may or may not have applied.
    private static final Set<Integer> UNCLEAR = Set.of(424, 500);

    void describe(AuditTrail.Notes notes, Consumer<AuditEvent> events) {
        for (AuditTrail.Change change : notes.changes()) {
            String detail = change.detail().isEmpty() ? line : change.detail();
            events.accept(new AuditEvent(
                    caller, change.action(), change.name().id(), true, AuditEvent.Outcome.DONE, detail, status));
        }
        notes.denied().forEach(step -> events.accept(event(step, false, AuditEvent.Outcome.DENIED)));
        if (status == null || status != 403) {
            notes.admitted().forEach(step -> events.accept(event(step, step.allowed(), outcome(step))));
        } else if (notes.denied().isEmpty()) {
            // A rule other than a grant has refused it.
            notes.admitted().forEach(step -> events.accept(event(step, false, AuditEvent.Outcome.DENIED)));
        }
    }

    private AuditEvent.Outcome outcome(AuditTrail.Step step) {
        Action action = step.action();
        boolean mayChange =
                action.changes() && (step.entry() != null || action == Action.CREATE) && !line.startsWith("GET ");
        if (status == null || UNCLEAR.contains(status)) {
            return mayChange ? AuditEvent.Outcome.UNKNOWN : AuditEvent.Outcome.FAILED;
        }
        if (status >= 400 || (!whole && !mayChange)) {
            return AuditEvent.Outcome.FAILED;
        }
        // A creation or a drop that has applied is among the changes.
        boolean changed = mayChange && action != Action.CREATE && action != Action.DROP;
        return changed || !action.changes() ? AuditEvent.Outcome.DONE : AuditEvent.Outcome.UNCHANGED;
    }

    private AuditEvent event(AuditTrail.Step step, boolean allowed, AuditEvent.Outcome outcome) {
        String action = step.action().name().toLowerCase(Locale.ROOT);
        return new AuditEvent(caller, action, step.name().id(), allowed, outcome, line, status);
    }
}
