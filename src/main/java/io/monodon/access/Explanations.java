package io.monodon.access;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.expr.rules.CallerValues;
import io.monodon.lance.expr.rules.RowRule;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import io.monodon.model.Privilege;
import io.monodon.model.Subject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Tells an administrator what a subject may do with an entry, and why.
@Singleton
public record Explanations(Gatekeeper gatekeeper, Subjects subjects, Grants grants, Grants.Fit fit) {
    /// @param through the subject, and the groups and roles whose grants it has
    /// @param privileges one for each that there is
    public record Explanation(String subject, List<String> through, List<Verdict> privileges) {}

    public enum Extent {
        ALL,
        /// Only some rows or columns.
        RESTRICTED,
        NONE
    }

    /// @param grants those that give it, with any that would if their rules fitted
    public record Verdict(Privilege privilege, Extent extent, String reason, List<Source> grants) {}

    /// @param misfit why the grant's rule does not fit the table
    public record Source(
            @JsonUnwrapped Grants.Grant grant, @Nullable String misfit) {}

    public Explanation explain(Caller caller, Name name, Subject subject) {
        Caller asked = subjects.standIn(caller, subject);
        Permit entry = gatekeeper.admit(caller, Action.GRANT, name);
        List<String> through = subjects.me(asked).subjects();
        CallerValues values = Claims.valuesOf(asked);
        List<Source> held = grants.list(caller, name).stream()
                .filter(grant -> through.contains(grant.subject()))
                .map(grant -> new Source(grant, misfit(entry, grant.rule(), values)))
                .toList();
        boolean restricted = gatekeeper
                .underRules()
                .admitIfAllowed(asked, Action.DESCRIBE, name)
                .filter(Permit::isRestricted)
                .isPresent();
        return new Explanation(
                subject.toString(),
                through,
                Stream.of(Privilege.values())
                        .map(privilege -> verdict(privilege, held, restricted))
                        .toList());
    }

    private @Nullable String misfit(Permit entry, @Nullable RowRule rule, CallerValues values) {
        try {
            Optional.ofNullable(rule).ifPresent(given -> fit.check(entry, given.forCaller(values)));
            return null;
        } catch (MonodonException e) {
            e.rethrowUnless(
                    ErrorCode.INVALID_INPUT,
                    ErrorCode.COLUMN_NOT_FOUND,
                    ErrorCode.LIMIT_EXCEEDED,
                    ErrorCode.UNSUPPORTED);
            return e.getMessage();
        }
    }

    private static Verdict verdict(Privilege wanted, List<Source> held, boolean restricted) {
        List<Source> giving =
                held.stream().filter(source -> gives(source.grant, wanted)).toList();
        Optional<Source> whole = giving.stream()
                .filter(source -> source.grant.rule() == null && !(restricted && wanted == Privilege.DESCRIBE))
                .findFirst();
        Optional<Source> part = giving.stream()
                .filter(source -> source.grant.rule() != null && source.misfit == null)
                .findFirst();
        if (whole.isPresent()) {
            return new Verdict(wanted, Extent.ALL, spell(whole.get().grant), giving);
        }
        if (part.isPresent()) {
            return new Verdict(wanted, Extent.RESTRICTED, spell(part.get().grant) + ", limited by a rule", giving);
        }
        String reason = giving.stream()
                .filter(source -> source.misfit != null)
                .findFirst()
                .map(source -> spell(source.grant) + ", but its rule does not fit: " + source.misfit)
                .orElse("No grant here or above gives it");
        return new Verdict(wanted, Extent.NONE, reason, giving);
    }

    private static boolean gives(Grants.Grant grant, Privilege wanted) {
        return grant.privilege().implied().contains(wanted)
                || (wanted == Privilege.REGISTER
                        && grant.privilege() == Privilege.OWN
                        && grant.on().isRoot());
    }

    private static String spell(Grants.Grant grant) {
        return "%s has %s on %s"
                .formatted(
                        grant.subject(),
                        grant.privilege().name().toLowerCase(Locale.ROOT),
                        grant.on().isRoot() ? "the root" : grant.on());
    }
}
