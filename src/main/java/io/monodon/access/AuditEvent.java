package io.monodon.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.model.Caller;
import io.monodon.model.Name;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import org.jspecify.annotations.Nullable;

/// Who did what to which object.
///
/// @param action an [io.monodon.model.Action] in lower case, or a change such as `add_grant`
/// @param object an entry's id, if one is concerned
/// @param allowed the decision
/// @param detail the request's method and path, or what changed
/// @param status that of the request's reply
@Embeddable
public record AuditEvent(
        String caller,
        String action,
        @Nullable String object,
        boolean allowed,
        @Enumerated(EnumType.STRING) Outcome outcome,

        String detail,
        @Nullable Integer status) {
    private static final int LONGEST_DETAIL = 1000;

    public static final String ANONYMOUS = "anonymous";

    public enum Outcome {
        DONE,
        /// It succeeded and changed nothing, as when a table to be created exists.
        UNCHANGED,
        DENIED,
        FAILED,
        /// The change may or may not have applied.
        UNKNOWN
    }

    /// It names no route, so that a flood of them is one row a second.
    public static AuditEvent unauthenticated(String caller) {
        return new AuditEvent(caller, "authenticate", null, false, Outcome.DENIED, "", 401);
    }

    static AuditEvent done(Caller caller, String action, @Nullable Name object, String detail) {
        return new AuditEvent(
                caller.name(), action, object == null ? null : object.id(), true, Outcome.DONE, detail, null);
    }

    public AuditEvent {
        detail = new String(
                detail.substring(0, Math.min(detail.length(), LONGEST_DETAIL))
                        .replace('\0', '?')
                        .getBytes(UTF_8),
                UTF_8);
    }
}
