package io.monodon.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;

/// A request that is under way for as long as a test likes, since the end of its body is held back.
public final class SlowUpload implements AutoCloseable {
    private static final int HELD_BACK = 16;

    private final Socket socket;
    private final byte[] body;

    public SlowUpload(Server server, String path, byte[] body) throws IOException {
        this.body = body;
        socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(server.url()).getPort());
        socket.getOutputStream()
                .write("POST %s HTTP/1.1\r\nHost: a\r\nConnection: close\r\nx-api-key: %s\r\nContent-Length: %d\r\n\r\n"
                        .formatted(path, server.key(), body.length)
                        .getBytes(UTF_8));
        socket.getOutputStream().write(body, 0, body.length - HELD_BACK);
    }

    /// Sends the rest, and returns the whole reply.
    public String finish() throws IOException {
        socket.getOutputStream().write(body, body.length - HELD_BACK, HELD_BACK);
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
