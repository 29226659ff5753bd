package io.monodon.model;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// What one request was allowed and denied, for the audit log.
public final class AuditTrail {
    private final Set<Step> steps = new LinkedHashSet<>();
    private @Nullable Consumer<Step> sink;

    public record Step(Action action, Name name, boolean allowed) {}

    public synchronized void add(Step step) {
        if (steps.add(step) && sink != null) {
            sink.accept(step);
        }
    }

    /// Whether the request has been allowed nothing but to look.
    public synchronized boolean onlyReads() {
        return steps.stream()
                .allMatch(step ->
                        Set.of(Action.DESCRIBE, Action.LIST, Action.READ).contains(step.action()));
    }

    /// Hands over the steps so far, and each later one: work can outlast a client that hangs up.
    public synchronized void drainTo(Consumer<Step> sink) {
        this.sink = sink;
        steps.forEach(sink);
    }
}
