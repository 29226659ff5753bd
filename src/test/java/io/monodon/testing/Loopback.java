package io.monodon.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;

/// A bare Vert.x server around one handler, with a socket to it that buffers next to nothing.
public final class Loopback implements AutoCloseable {
    private static final int BUFFER_BYTES = 4096;

    private final Vertx vertx = Vertx.vertx();
    private final Socket socket = new Socket();

    public Loopback(Handler<RoutingContext> first, Handler<RoutingContext> second) throws IOException {
        Router router = Router.router(vertx);
        router.route().handler(first).handler(second);
        int port = vertx.createHttpServer(new HttpServerOptions().setSendBufferSize(BUFFER_BYTES))
                .requestHandler(router)
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
        socket.setReceiveBufferSize(BUFFER_BYTES);
        socket.setSoTimeout(60_000);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    }

    /// Starts a request after whose reply the server closes the connection.
    public void post(String header) throws IOException {
        send("POST / HTTP/1.1\r\nHost: a\r\nConnection: close\r\n" + header + "\r\n\r\n");
    }

    public void send(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
    }

    public void leave() throws IOException {
        socket.close();
    }

    /// All that the server sends until it closes the connection.
    public String reply() throws IOException {
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }

    @Override
    public void close() throws IOException {
        leave();
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }
}
