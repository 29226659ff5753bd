package io.monodon.app;

import io.monodon.api.admin.SignIn;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.net.URI;
import java.util.regex.Pattern;

/// The console's page and scripts, which hold no data and so need no key.
@Singleton
final class ConsoleFiles {
    private static final Pattern PATHS = Pattern.compile("/|/console/\\w[\\w.-]*");

    private final String policy;

    ConsoleFiles(SignIn signIn) {
        policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
                + "font-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; connect-src 'self'"
                + (signIn.oidc() == null
                        ? ""
                        : " " + URI.create(signIn.oidc().issuer()).resolve("/"));
    }

    static boolean isAskedFor(RoutingContext context) {
        HttpMethod method = context.request().method();
        return (method.equals(HttpMethod.GET) || method.equals(HttpMethod.HEAD))
                && PATHS.matcher(context.normalizedPath()).matches();
    }

    /// Leaves the file to Quarkus, whose cache header would keep an old page for a day.
    void serve(RoutingContext context) {
        context.addHeadersEndHandler(_ -> {
            boolean namedByContent =
                    !context.normalizedPath().equals("/") && context.response().getStatusCode() < 400;
            context.response()
                    .putHeader("Cache-Control", namedByContent ? "public, max-age=31536000, immutable" : "no-store")
                    .putHeader("Content-Security-Policy", policy)
                    .putHeader("X-Content-Type-Options", "nosniff")
                    .putHeader("Referrer-Policy", "no-referrer");
        });
        context.next();
    }
}
