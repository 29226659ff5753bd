package io.monodon.api.http;

import io.monodon.base.Cancellation;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.http2.Http2Error;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;

/// How a request of any protocol ends early.
public final class Requests {
    private Requests() {}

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
