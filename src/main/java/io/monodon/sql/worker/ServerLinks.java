package io.monodon.sql.worker;

import io.monodon.sql.wire.Failure;
import io.monodon.sql.wire.Frame;
import io.monodon.sql.wire.Link;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.commons.io.function.Uncheck;

/// The links on which a worker asks the server for rows. Each scan has one to itself while it lasts.
final class ServerLinks {
    private static final Deque<Link> IDLE = new ConcurrentLinkedDeque<>();

    private ServerLinks() {}

    static Link connect() {
        return Uncheck.get(() -> new Link(SocketChannel.open(UnixDomainSocketAddress.of(Worker.SOCKET))));
    }

    static Link ask(Frame frame, Record request) {
        Link link;
        // A scan that is stopped just as it ends closes a link that it has given back.
        do {
            link = Objects.requireNonNullElseGet(IDLE.poll(), ServerLinks::connect);
        } while (!link.isOpen());
        link.sendMessage(frame, request);
        return link;
    }

    /// Takes a link back after the last frame of an answer, and throws if that was a failure.
    static void finish(Link link, Frame last) {
        Failure failure = last == Frame.FAILURE ? link.message(Failure.class) : null;
        IDLE.push(link);
        if (failure != null) {
            throw new IllegalStateException(failure.message());
        }
    }
}
