package io.monodon.app;

import io.quarkus.vertx.http.HttpServerOptionsCustomizer;
import io.vertx.core.http.HttpServerOptions;
import jakarta.inject.Singleton;

/// Keeps HTTP/2 to TLS. Java's client asks for an upgrade unbidden, and Vert.x would take the whole body of such a
/// request into the heap, however slowly its route reads.
@Singleton
final class ClearText implements HttpServerOptionsCustomizer {
    @Override
    public void customizeHttpServer(HttpServerOptions options) {
        options.setHttp2ClearTextEnabled(false);
    }
}
