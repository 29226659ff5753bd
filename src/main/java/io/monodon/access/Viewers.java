package io.monodon.access;

import io.monodon.base.MonodonException;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import io.monodon.model.Subject;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/// Admits a look at a table, by the caller or by an administrator in another subject's place.
@Singleton
public record Viewers(Gatekeeper gatekeeper, Subjects subjects, AuditLog audit) {
    private static final String VIEW_AS = "view_as";

    /// The permit may have rules.
    ///
    /// @param action `DESCRIBE` or `READ`
    /// @param subject null for the caller's own view
    public Permit admit(Caller caller, @Nullable Subject subject, Action action, Name table) {
        if (subject == null) {
            return gatekeeper.underRules().admit(caller, action, table);
        }
        Caller standIn = subjects.standIn(caller, subject);
        AuditNotes.logged(caller, table);
        try {
            Permit permit = gatekeeper.underRules().admit(standIn, action, table);
            var _ = permit.entry();
            audit.record(caller, VIEW_AS, table, subject.toString());
            return permit;
        } catch (MonodonException e) {
            audit.note(new AuditEvent(
                    caller.name(), VIEW_AS, table.id(), true, AuditEvent.Outcome.FAILED, subject.toString(), null));
            throw e;
        }
    }
}
