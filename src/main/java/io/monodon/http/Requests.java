package io.monodon.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.base.Cancellation;
import io.monodon.requests.Headers;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.http2.Http2Error;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What requests of every protocol share: their headers, and how they end early.
public final class Requests {
    private static final String BEARER = "Bearer ";

    private Requests() {}

    /// HTTP gives a header as ISO 8859-1, but most clients write UTF-8. Bytes that are valid as that are read so.
    public static Optional<String> header(HttpServerRequest request, String name) {
        return Optional.ofNullable(request.getHeader(name)).map(value -> {
            byte[] bytes = value.getBytes(ISO_8859_1);
            String text = new String(bytes, UTF_8);
            return text.indexOf('\uFFFD') < 0 ? text : value;
        });
    }

    /// The keys and tokens offered. Some clients send a placeholder in one header and the real key in the other.
    public static Stream<String> secrets(Headers headers) {
        return Stream.concat(
                Stream.ofNullable(headers.get("x-api-key")),
                Stream.ofNullable(headers.get("authorization"))
                        .filter(value -> value.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                        .map(value -> value.substring(BEARER.length()).strip()));
    }

    public static Stream<String> secrets(HttpServerRequest request) {
        return secrets(headers(request));
    }

    public static Headers headers(HttpServerRequest request) {
        return new Headers() {
            @Override
            public Set<String> names() {
                return request.headers().names();
            }

            @Override
            public @Nullable String get(String name) {
                return header(request, name).orElse(null);
            }
        };
    }

    /// Ends when the client goes away.
    public static Cancellation cancellation(RoutingContext request) {
        Cancellation cancellation = Cancellation.withoutDeadline();
        var _ = request.addEndHandler(_ -> cancellation.cancel());
        return cancellation;
    }

    /// Ends a request so that its client sees a failure, and gets nothing that is written to it later. Over HTTP/2
    /// other requests share the connection, so only the stream ends.
    public static void breakOff(HttpServerRequest request) {
        if (request.version() == HttpVersion.HTTP_2) {
            var _ = request.response().reset(Http2Error.INTERNAL_ERROR.code());
            return;
        }
        // Vert.x's own ways to close either wait for a slow reader, or never say that the request is over.
        Channel channel = ((ConnectionBase) request.connection()).channel();
        channel.eventLoop().execute(() -> {
            if (channel.isActive()) {
                channel.flush();
                // A reply of HTTP/1.0 ends with its connection, so only a reset can say that it is short.
                if (request.version() == HttpVersion.HTTP_1_0) {
                    channel.config().setOption(ChannelOption.SO_LINGER, 0);
                }
                var _ = channel.pipeline().firstContext().close();
            }
        });
    }
}
