package io.monodon.api.flight;

import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.monodon.access.Gatekeeper;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.model.Caller;
import io.monodon.requests.Admission;
import io.monodon.requests.Observation;
import io.monodon.requests.Statuses;
import io.monodon.requests.Traces;
import jakarta.inject.Singleton;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;
import org.jboss.logging.Logger;

/// Flight's methods for a gRPC server. Each call is admitted as an HTTP request is, before any of its messages is read,
/// and is served on a virtual thread.
@Singleton
public final class FlightService {
    /// Of a message from a client.
    public static final int LARGEST_MESSAGE = 4 << 20;

    private static final Logger LOG = Logger.getLogger(FlightService.class);
    private static final String NAME = "arrow.flight.protocol.FlightService";
    private static final int LONGEST_ERROR = 800;

    /// Messages are parsed by the thread that serves the call, which can answer a bad one.
    private static final MethodDescriptor.Marshaller<byte[]> BYTES = new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(byte[] message) {
            return new ByteArrayInputStream(message);
        }

        @Override
        public byte[] parse(InputStream message) {
            return Uncheck.get(message::readAllBytes);
        }
    };

    private final Admission admission;
    private final Traces traces;
    private final Gatekeeper gatekeeper;
    private final Methods methods;

    FlightService(Admission admission, Traces traces, Gatekeeper gatekeeper, Methods methods) {
        this.admission = admission;
        this.traces = traces;
        this.gatekeeper = gatekeeper;
        this.methods = methods;
    }

    public ServerServiceDefinition definition() {
        var service = ServerServiceDefinition.builder(NAME);
        methods.byName()
                .forEach((name, method) -> service.addMethod(describe(name), (transport, headers) -> {
                    var call = new Call(transport, headers);
                    Thread.startVirtualThread(() -> serve(call, name, method));
                    return call;
                }));
        return service.build();
    }

    /// On the wire, a method of one request and one reply is a stream like any other.
    static MethodDescriptor<byte[], byte[]> describe(String method) {
        return MethodDescriptor.newBuilder(BYTES, BYTES)
                .setFullMethodName(NAME + "/" + method)
                .setType(MethodType.BIDI_STREAMING)
                .build();
    }

    private void serve(Call call, String name, Consumer<Call> method) {
        var observation = new Observation(call, traces);
        String route = "FLIGHT " + name;
        observation.enter(route);
        call.putHeader(Observation.ID_HEADER, observation.id());
        Admission.Admitted admitted = null;
        MonodonException failure = null;
        try {
            admitted = admit(call);
            call.admit(admitted);
            admitted.awaitTurn();
            // Some calls name nothing that the gatekeeper would be asked about.
            gatekeeper.verify(admitted.caller());
            method.accept(call);
        } catch (RuntimeException | Error e) {
            failure = explain(e, route);
        }
        Integer status = call.hasClientLeft() ? null : (Integer) (failure == null ? 200 : Statuses.of(failure.code()));
        if (admitted != null) {
            admitted.end(route, status, true);
        }
        observation.end("FLIGHT", name, status);
        // A client takes a status of over 8 KiB for a broken connection, and a letter can take nine bytes there.
        call.close(
                failure == null ? Status.OK : statusOf(failure.code()).withDescription(shorten(failure.getMessage())));
    }

    private Admission.Admitted admit(Call call) {
        Optional<Caller> caller = admission.authenticate(admission.plausible(Credentials.secrets(call)));
        if (caller.isEmpty()) {
            admission.noteStranger();
            throw ErrorCode.UNAUTHENTICATED.error(Admission.NO_KEY);
        }
        return admission.admit(caller.get());
    }

    private static MonodonException explain(Throwable failure, String route) {
        MonodonException error = failure instanceof MonodonException known
                ? known
                : ErrorCode.INTERNAL.error("The server failed; its log has the cause");
        if (Statuses.of(error.code()) >= 500) {
            LOG.errorf(failure, "%s failed", route);
        }
        return error;
    }

    /// The end stays, since it has a mistake's line and column.
    private static String shorten(String message) {
        return message.length() <= LONGEST_ERROR
                ? message
                : message.substring(0, LONGEST_ERROR - 100) + " ... " + message.substring(message.length() - 95);
    }

    private static Status statusOf(ErrorCode code) {
        return switch (code) {
            case UNSUPPORTED -> Status.UNIMPLEMENTED;
            case CANCELLED -> Status.CANCELLED;
            case CONFLICT -> Status.ABORTED;
            case INVALID_STATE, NAMESPACE_NOT_EMPTY -> Status.FAILED_PRECONDITION;
            // Clients send a call again after UNAVAILABLE, which could apply a write twice.
            case COMMIT_UNKNOWN -> Status.UNKNOWN;
            default ->
                switch (Statuses.of(code)) {
                    case 400 -> Status.INVALID_ARGUMENT;
                    case 401 -> Status.UNAUTHENTICATED;
                    case 403 -> Status.PERMISSION_DENIED;
                    case 404 -> Status.NOT_FOUND;
                    case 408 -> Status.DEADLINE_EXCEEDED;
                    case 409 -> Status.ALREADY_EXISTS;
                    case 429 -> Status.RESOURCE_EXHAUSTED;
                    case 503 -> Status.UNAVAILABLE;
                    default -> Status.INTERNAL;
                };
        };
    }
}
