package io.monodon.api.admin;

import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.MediaType;

/// Every body of the admin API is JSON, whatever its label. `curl` sends none without a body, and a form's with one.
@Singleton
final class AdminBodies {
    void install(@Observes Router router) {
        router.route("/api/v1/*").order(0).handler(context -> {
            context.request().headers().set(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_JSON);
            context.next();
        });
    }
}
