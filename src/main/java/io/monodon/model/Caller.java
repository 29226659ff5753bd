package io.monodon.model;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Who is making a request. Callers are equal by name.
///
/// @param name `admin`, `system` or a [Subject]
/// @param token what the caller's token says; null to go by the latest one, as a job does
/// @param credential the key or token that was presented, if it can be revoked
/// @param trail where what is asked for is noted, if this is a request
public record Caller(
        String name,
        @Nullable Token token,
        @Nullable UUID credential,
        @Nullable AuditTrail trail) {
    public static final Caller ADMIN = new Caller("admin");
    /// The server itself, as in maintenance.
    public static final Caller SYSTEM = new Caller("system");

    /// @param groups their subjects
    /// @param claims the values of each claim, by its path
    public record Token(List<String> groups, Map<String, List<String>> claims) {
        /// That of a caller who presents a key.
        public static final Token NONE = new Token(List.of(), Map.of());
    }

    public Caller(String name) {
        this(name, null, null, null);
    }

    public Caller withTrail(AuditTrail trail) {
        return new Caller(name, token, credential, trail);
    }

    /// Null to go by the latest token.
    public @Nullable List<String> groups() {
        return token == null ? null : token.groups();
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
