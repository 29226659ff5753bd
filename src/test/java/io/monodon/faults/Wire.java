package io.monodon.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicReference;

/// A TCP proxy on loopback, for protocols in which a reply follows each request.
final class Wire implements AutoCloseable {
    /// Decides about each piece of a request, and about the reply that follows it.
    interface Tap {
        Verdict see(String request, boolean answered) throws InterruptedException;
    }

    /// @param status an HTTP status to answer before the connection is closed, or 0
    record Verdict(boolean passes, int status) {
        static final Verdict PASS = new Verdict(true, 0);
        static final Verdict CUT = new Verdict(false, 0);
    }

    private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    private final Tap tap;

    Wire(int targetPort, Tap tap) throws IOException {
        this.tap = tap;
        Thread.startVirtualThread(() -> {
            while (!listener.isClosed()) {
                try {
                    Socket client = listener.accept();
                    Thread.startVirtualThread(() -> connect(client, targetPort));
                } catch (IOException _) {
                    // The listener was closed.
                }
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    private void connect(Socket client, int targetPort) {
        try (client;
                var target = new Socket(InetAddress.getLoopbackAddress(), targetPort)) {
            var request = new AtomicReference<>("");
            Thread.startVirtualThread(() -> relay(target, client, request, true));
            relay(client, target, request, false);
        } catch (IOException _) {
            // The target is down, which the client sees as a closed connection.
        }
    }

    private void relay(Socket from, Socket to, AtomicReference<String> request, boolean replies) {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            var buffer = new byte[16 << 10];
            for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
                String text = replies ? request.getAndSet("") : new String(buffer, 0, length, ISO_8859_1);
                Verdict verdict = text.isEmpty() ? Verdict.PASS : tap.see(text, replies);
                if (!verdict.passes()) {
                    refuse(replies ? to : from, verdict.status());
                    return;
                }
                if (!replies) {
                    request.compareAndSet("", text);
                }
                to.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException | InterruptedException _) {
            // Either side has gone, and now both have.
        }
    }

    private static void refuse(Socket client, int status) throws IOException, InterruptedException {
        if (status != 0) {
            client.getOutputStream()
                    .write("HTTP/1.1 %d No\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"
                            .formatted(status)
                            .getBytes(ISO_8859_1));
            // Closing on an unread body would reset the connection before the status is read.
            Thread.sleep(100);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
