package io.monodon.access;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/// Checks the tokens of an OpenID Connect issuer.
public interface IdentityProvider {
    record Identity(String name, List<String> groups, Instant expires) {}

    /// Empty unless the token is signed by the issuer, is meant for this server and has not expired.
    Optional<Identity> verify(String token);
}
