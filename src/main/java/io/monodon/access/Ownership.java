package io.monodon.access;

import io.monodon.model.Caller;
import io.monodon.model.Entry;
import io.monodon.model.Name;
import io.monodon.model.Privilege;
import io.monodon.model.Subject;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// Passes an entry to a new owner.
final class Ownership {
    /// Of two transfers at once, the second waits here, and then finds the owner that the first has made.
    private static final String LOCK = "SELECT kind FROM entry WHERE id = ?1 FOR NO KEY UPDATE";

    private static final String OWNER = "SELECT subject FROM privilege WHERE entry_id = ?1 AND privilege = 'OWN'";

    private Ownership() {}

    /// Returns who lost it, if anyone did.
    static Optional<String> transfer(Caller caller, Name name, Entry entry, Subject subject) {
        var loser = new AtomicReference<@Nullable String>();
        AuditLog.apply(caller, "add_grant", name, () -> Subjects.missing(subject), () -> {
            var _ = select(LOCK, entry);
            String owner = select(OWNER, entry);
            loser.set(subject.toString().equals(owner) ? null : owner);
            SubjectRecord.ensureIfExternal(subject);
            GrantRecord.ensure(entry.id(), subject, Privilege.OWN, null);
            return "OWN to " + subject + (loser.get() == null ? "" : ", taken from " + loser.get());
        });
        return Optional.ofNullable(loser.get());
    }

    private static @Nullable String select(String query, Entry entry) {
        return GrantRecord.getSession()
                .createNativeQuery(query, String.class)
                .setParameter(1, entry.id())
                .uniqueResult();
    }
}
