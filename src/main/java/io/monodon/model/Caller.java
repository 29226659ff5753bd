package io.monodon.model;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Who is making a request. Callers are equal by name.
///
/// @param name `admin`, `system` or a [Subject]
/// @param groups the subjects of the groups in the caller's token; null to use those of the latest one, as a job does
/// @param credential the key or token that was presented, if it can be revoked
/// @param trail where what is asked for is noted, if this is a request
public record Caller(
        String name,
        @Nullable List<String> groups,
        @Nullable UUID credential,
        @Nullable AuditTrail trail) {
    public static final Caller ADMIN = new Caller("admin");
    /// The server itself, as in maintenance.
    public static final Caller SYSTEM = new Caller("system");

    public Caller(String name) {
        this(name, null, null, null);
    }

    public Caller withTrail(AuditTrail trail) {
        return new Caller(name, groups, credential, trail);
    }

    /// False for a job, whoever asked for it, and for the server itself.
    public boolean isRequest() {
        return trail != null;
    }

    /// Whether this caller may do anything, with no grant.
    public boolean isUnrestricted() {
        return equals(ADMIN) || equals(SYSTEM);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Caller caller && name.equals(caller.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
