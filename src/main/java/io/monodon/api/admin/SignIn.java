package io.monodon.api.admin;

import org.jspecify.annotations.Nullable;

/// How a browser can sign in, other than by a key. Anyone may know this.
public record SignIn(@Nullable Provider oidc) {
    public record Provider(String issuer, String clientId, String audience, String scope) {}
}
