package io.monodon.app;

import io.monodon.access.IdentityProvider;
import io.monodon.api.admin.SignIn;
import io.monodon.base.ErrorCode;
import io.monodon.model.Subject;
import io.quarkus.oidc.AccessTokenCredential;
import io.quarkus.oidc.TenantIdentityProvider;
import io.quarkus.security.AuthenticationFailedException;
import io.quarkus.security.identity.SecurityIdentity;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.security.Identity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.microprofile.jwt.JsonWebToken;
import org.jboss.logging.Logger;

/// Checks tokens through Quarkus's OIDC extension, which is set up from the `MONODON_OIDC_*` variables.
@Singleton
record Oidc(Instance<TenantIdentityProvider> tenant) implements IdentityProvider {
    private static final Logger LOG = Logger.getLogger(Oidc.class);
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private static final boolean ENABLED = Settings.text("OIDC_ISSUER").isPresent();
    private static final String NAME_CLAIM = Settings.text("OIDC_NAME_CLAIM").orElse("sub");

    /// The Quarkus settings that the variables stand for.
    static Map<String, String> settings() {
        String issuer = Settings.text("OIDC_ISSUER").orElse(null);
        if (issuer == null) {
            return Map.of();
        }
        String audience = Settings.text("OIDC_AUDIENCE")
                .orElseThrow(
                        () -> ErrorCode.INVALID_INPUT.error(
                                "MONODON_OIDC_ISSUER needs MONODON_OIDC_AUDIENCE, or tokens meant for other services would be accepted"));
        return Map.of(
                "quarkus.oidc.tenant-enabled",
                "true",
                "quarkus.oidc.auth-server-url",
                Settings.text("OIDC_DISCOVERY_URL").orElse(issuer),
                "quarkus.oidc.token.issuer",
                issuer,
                "quarkus.oidc.token.audience",
                audience,
                "quarkus.oidc.roles.role-claim-path",
                Settings.text("OIDC_GROUPS_CLAIM").orElse("groups"),
                // A claim of one string is one group, where Quarkus would split it at each space.
                "quarkus.oidc.roles.role-claim-separator",
                "(?!)");
    }

    @Produces
    @Singleton
    static SignIn signIn() {
        return new SignIn(Settings.text("OIDC_ISSUER")
                .flatMap(issuer -> Settings.text("OIDC_CLIENT_ID")
                        .map(client -> new SignIn.Provider(
                                issuer,
                                client,
                                Settings.text("OIDC_AUDIENCE").orElseThrow(),
                                Settings.text("OIDC_SCOPE").orElse("openid profile"))))
                .orElse(null));
    }

    @Override
    public Optional<Identity> verify(String token) {
        if (!ENABLED) {
            return Optional.empty();
        }
        try {
            SecurityIdentity identity = tenant.get()
                    .authenticate(new AccessTokenCredential(token))
                    .await()
                    .atMost(PATIENCE);
            var claims = (JsonWebToken) identity.getPrincipal();
            if (claims.<Object>getClaim(NAME_CLAIM) instanceof String name && Subject.isValid(name)) {
                return Optional.of(new Identity(
                        name, List.copyOf(identity.getRoles()), Instant.ofEpochSecond(claims.getExpirationTime())));
            }
            LOG.warnf("A token was refused, since its claim '%s' holds no usable name", NAME_CLAIM);
            return Optional.empty();
        } catch (AuthenticationFailedException _) {
            return Optional.empty();
        }
    }
}
