package io.monodon.app;

import io.monodon.access.Authenticator;
import io.monodon.access.CurrentCaller;
import io.monodon.catalog.StorageRoots;
import io.monodon.jobs.Activity;
import io.monodon.model.Caller;
import io.quarkus.vertx.http.runtime.VertxHttpRecorder;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.regex.Pattern;

/// Stands before every route but health: checks the key and bounds the body before any of it is read.
@Singleton
final class RequestGuard {
    static final long LARGEST_BODY = 16 << 20;

    private static final String BEARER = "Bearer ";
    /// The routes that stream their bodies.
    private static final Pattern UPLOAD = Pattern.compile("/v1/table/[^/]+/(create|insert|merge_insert)/?");

    private final Authenticator authenticator;
    private final Activity activity;

    RequestGuard(Authenticator authenticator, Activity activity) {
        this.activity = activity;
        this.authenticator = authenticator;
    }

    void install(@Observes Router router) {
        // This follows Quarkus's own limit on bodies, which it lowers.
        router.route().order(-1).handler(this::guard);
    }

    private void guard(RoutingContext context) {
        String path = context.normalizedPath();
        if (StorageRoots.contains("/q/health", path)) {
            context.next();
            return;
        }
        Optional<Caller> caller = authenticate(context.request());
        if (caller.isEmpty()) {
            context.response().putHeader("WWW-Authenticate", "Bearer");
            refuse(context, Refusal.NO_KEY);
            return;
        }
        if (!UPLOAD.matcher(path).matches()) {
            String length = context.request().getHeader(HttpHeaders.CONTENT_LENGTH);
            if (length != null && Long.parseLong(length) > LARGEST_BODY) {
                refuse(context, Refusal.TOO_LARGE);
                return;
            }
            context.put(VertxHttpRecorder.MAX_REQUEST_SIZE_KEY, LARGEST_BODY);
        }
        CurrentCaller.set(context, caller.get());
        Activity.Ticket ticket = activity.beginRequest();
        context.addEndHandler(_ -> ticket.close());
        context.next();
    }

    /// Some clients send a placeholder in one header and the real key in the other.
    private Optional<Caller> authenticate(HttpServerRequest request) {
        return Optional.ofNullable(request.getHeader("x-api-key"))
                .flatMap(authenticator::authenticate)
                .or(() -> Optional.ofNullable(request.getHeader(HttpHeaders.AUTHORIZATION))
                        .filter(header -> header.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                        .flatMap(header -> authenticator.authenticate(
                                header.substring(BEARER.length()).strip())));
    }

    private static void refuse(RoutingContext context, Refusal refusal) {
        // The body is thrown away as it arrives, since most clients read no reply until they have sent it all.
        context.request().resume();
        var _ = context.response()
                .setStatusCode(refusal.status())
                .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                .end(refusal.body(context));
    }
}
