package io.monodon.model;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// What one request was allowed and denied, and what it changed, for the audit log.
public final class AuditTrail {
    private final Map<Name, Step> admitted = new LinkedHashMap<>();
    private final Map<Name, Step> denied = new LinkedHashMap<>();
    private final Set<Change> changes = new LinkedHashSet<>();
    private final Set<Name> logged = new HashSet<>();
    private @Nullable Consumer<Notes> sink;

    /// @param allowed whether the caller had the right. One without it may still be told that a name is free
    /// @param entry what had the name
    public record Step(
            Action action,
            Name name,
            boolean allowed,
            @Nullable Entry entry) {
        public Step(Action action, Name name, boolean allowed) {
            this(action, name, allowed, null);
        }

        /// Of a request's steps on one name, the first of the highest rank says what it was for.
        private int rank() {
            if (entry == null && action != Action.CREATE) {
                return 0;
            }
            return action.changes() ? 3 : action.needs() == Privilege.DESCRIBE ? 1 : 2;
        }
    }

    /// A change that has applied.
    public record Change(String action, Name name, String detail) {}

    /// @param admitted leaves out the names that have a change or an event of their own
    public record Notes(List<Step> admitted, List<Step> denied, List<Change> changes) {}

    /// Notes a check beside the request's admission, which is of interest only if it failed.
    public synchronized void add(Step check) {
        if (!check.allowed && denied.putIfAbsent(check.name, check) == null && sink != null) {
            sink.accept(new Notes(List.of(), List.of(check), List.of()));
        }
    }

    public synchronized void admit(Step step) {
        if (sink != null && !admitted.containsKey(step.name)) {
            sink.accept(new Notes(List.of(step), List.of(), List.of()));
        }
        admitted.merge(step.name, step, (first, next) -> next.rank() > first.rank() ? next : first);
    }

    public synchronized void applied(Change change) {
        // A new table's first rows are part of its creation.
        boolean implied = change.action.equals("write") && changes.contains(new Change("create", change.name, ""));
        if (!implied && changes.add(change) && sink != null) {
            sink.accept(new Notes(List.of(), List.of(), List.of(change)));
        }
    }

    /// Says that what the request did to a name is in the log already.
    public synchronized void logged(Name name) {
        logged.add(name);
    }

    /// The names that the request has been let through to.
    public synchronized List<Step> admitted() {
        return List.copyOf(admitted.values());
    }

    /// Whether the request has been allowed nothing but to look.
    public synchronized boolean onlyReads() {
        return admitted.values().stream().noneMatch(step -> step.action.changes());
    }

    /// Hands over the notes so far, and each later one: work can outlast a client that hangs up.
    public synchronized void drainTo(Consumer<Notes> sink) {
        this.sink = sink;
        changes.forEach(change -> logged.add(change.name));
        sink.accept(new Notes(
                admitted.values().stream()
                        .filter(step -> !logged.contains(step.name))
                        .toList(),
                List.copyOf(denied.values()),
                List.copyOf(changes)));
    }
}
