package io.monodon.app;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.impl.HttpServerRequestInternal;
import io.vertx.core.http.impl.HttpServerRequestWrapper;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/// Lets a request over HTTP/2 reach its route after [WholeBody] has read it. Quarkus pauses every request on the way,
/// which Vert.x refuses for an ended one of HTTP/2 alone.
@Singleton
final class Http2Requests {
    void install(@Observes Router router) {
        router.route().order(Integer.MIN_VALUE).handler(context -> wrap(context, router));
    }

    /// A routing context cannot change its request, so the wrapped one is routed from the start.
    private static void wrap(RoutingContext context, Router router) {
        Context own = Vertx.currentContext();
        if (context.request().version() != HttpVersion.HTTP_2 || own.getLocal(Pausable.class) != null) {
            context.next();
        } else {
            own.putLocal(Pausable.class, true);
            router.handle(new Pausable((HttpServerRequestInternal) context.request()));
        }
    }

    private static final class Pausable extends HttpServerRequestWrapper {
        Pausable(HttpServerRequestInternal request) {
            super(request);
        }

        @Override
        public HttpServerRequest pause() {
            return isEnded() ? this : super.pause();
        }

        @Override
        public HttpServerRequest resume() {
            return isEnded() ? this : super.resume();
        }
    }
}
