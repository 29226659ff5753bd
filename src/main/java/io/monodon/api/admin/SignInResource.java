package io.monodon.api.admin;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;

/// The one route of the admin API that needs no key.
@Path(SignInResource.PATH)
public final class SignInResource {
    public static final String PATH = "/api/v1/sign-in";

    private final SignIn signIn;

    SignInResource(SignIn signIn) {
        this.signIn = signIn;
    }

    @GET
    public SignIn describe() {
        return signIn;
    }
}
