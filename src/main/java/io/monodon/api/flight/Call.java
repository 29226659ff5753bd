package io.monodon.api.flight;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.model.Caller;
import io.monodon.requests.Admission;
import io.monodon.requests.Headers;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/// One gRPC call, as blocking reads and writes for the thread that serves it. A message is taken from the socket only
/// when it is asked for, and sent only when the client has room for it.
final class Call extends ServerCall.Listener<byte[]> implements Headers {
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(1);

    /// A reader that takes nothing for this long loses its query, which holds memory and files.
    private static final Duration LONGEST_STALL = Duration.ofMinutes(5);

    private final ServerCall<byte[], byte[]> call;
    private final Metadata headers;
    private final Metadata replyHeaders = new Metadata();
    private final Cancellation cancellation = Cancellation.withoutDeadline();
    private final Lock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private Admission.@Nullable Admitted admitted;
    private boolean replying;
    private volatile byte @Nullable [] received;
    private volatile boolean sentAll;

    Call(ServerCall<byte[], byte[]> call, Metadata headers) {
        this.call = call;
        this.headers = headers;
    }

    @Override
    public void onMessage(byte[] message) {
        received = message;
        wake();
    }

    @Override
    public void onHalfClose() {
        sentAll = true;
        wake();
    }

    @Override
    public void onReady() {
        wake();
    }

    @Override
    public void onCancel() {
        cancel();
    }

    /// Stops the work, also while it waits for the client.
    void cancel() {
        cancellation.cancel();
        wake();
    }

    @Override
    public Set<String> names() {
        return headers.keys();
    }

    @Override
    public @Nullable String get(String name) {
        return headers.get(key(name));
    }

    private static Metadata.Key<String> key(String name) {
        return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
    }

    void admit(Admission.Admitted admitted) {
        this.admitted = admitted;
    }

    Caller caller() {
        return requireNonNull(admitted).caller();
    }

    /// Ends when the client cancels, passes its deadline or goes away.
    Cancellation cancellation() {
        return cancellation;
    }

    boolean hasClientLeft() {
        return call.isCancelled();
    }

    /// The client's next message, or empty after its last.
    <T> Optional<T> next(Parser<T> parser) {
        call.request(1);
        await(() -> received != null || sentAll, LONGEST_SILENCE, "sending");
        byte[] message = received;
        received = null;
        if (message == null) {
            return Optional.empty();
        }
        if (message.length > FlightService.LARGEST_MESSAGE) {
            // This code has the status that gRPC gives a message that is too large.
            throw ErrorCode.OVERLOADED.error(
                    "A message passes the limit of " + FlightService.LARGEST_MESSAGE + " bytes");
        }
        if (!requireNonNull(admitted).growForBody(message.length)) {
            throw ErrorCode.OVERLOADED.error(Admission.OVERLOADED);
        }
        try {
            return Optional.of(parser.parseFrom(message));
        } catch (InvalidProtocolBufferException e) {
            throw Messages.invalid(e);
        }
    }

    <T> T first(Parser<T> parser) {
        return next(parser).orElseThrow(() -> ErrorCode.INVALID_INPUT.error("The call has no message"));
    }

    void putHeader(String name, String value) {
        replyHeaders.put(key(name), value);
    }

    /// Sends the reply's headers, unless they have gone.
    void beginReply() {
        if (!replying) {
            replying = true;
            call.sendHeaders(replyHeaders);
        }
    }

    void send(MessageLite message) {
        send(message.toByteArray());
    }

    void send(byte[] message) {
        beginReply();
        await(call::isReady, LONGEST_STALL, "reading");
        call.sendMessage(message);
    }

    void close(Status status) {
        call.close(status, replying ? new Metadata() : replyHeaders);
    }

    private void await(BooleanSupplier condition, Duration longest, String activity) {
        lock.lock();
        try {
            for (long left = longest.toNanos(); !condition.getAsBoolean(); left = changed.awaitNanos(left)) {
                cancellation.checkNow();
                if (left <= 0) {
                    throw ErrorCode.TIMED_OUT.error("The client stopped " + activity);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ErrorCode.CANCELLED.error("The request was cancelled", e);
        } finally {
            lock.unlock();
        }
    }

    private void wake() {
        lock.lock();
        try {
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }
}
