package io.monodon.app;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.impl.HttpServerRequestInternal;
import io.vertx.core.http.impl.HttpServerRequestWrapper;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/// Wraps each request over HTTP/2, since Quarkus treats it in ways that suit only HTTP/1.
@Singleton
final class Http2Requests {
    void install(@Observes Router router) {
        router.route().order(Integer.MIN_VALUE).handler(context -> wrap(context, router));
    }

    /// A routing context cannot change its request, so the wrapped one is routed from the start.
    private static void wrap(RoutingContext context, Router router) {
        Context own = Vertx.currentContext();
        if (context.request().version() != HttpVersion.HTTP_2 || own.getLocal(Http2Request.class) != null) {
            context.next();
        } else {
            own.putLocal(Http2Request.class, true);
            router.handle(new Http2Request((HttpServerRequestInternal) context.request()));
        }
    }

    /// Quarkus pauses a request that [WholeBody] has already read, which Vert.x would refuse.
    private static final class Http2Request extends HttpServerRequestWrapper {
        private final HttpServerResponse response;

        Http2Request(HttpServerRequestInternal request) {
            super(request);
            response = new Http2Response(request.response());
        }

        @Override
        public HttpServerResponse response() {
            return response;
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
