package io.monodon.requests;

import io.monodon.access.AuditEvent;
import io.monodon.access.AuditLog;
import io.monodon.access.AuditedRequest;
import io.monodon.access.Authenticator;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.jobs.Activity;
import io.monodon.limits.Turns;
import io.monodon.model.AuditTrail;
import io.monodon.model.Caller;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/// Finds a request's caller, and holds what the request needs while it runs.
@Singleton
public record Admission(
        Authenticator authenticator, RequestMemory memory, AuditLog audit, Activity activity, Turns turns) {
    public static final String NO_KEY = "A valid key is needed, in the x-api-key header or as a bearer token";
    public static final String CANNOT_CHECK =
            "The key or token cannot be checked now: the database or the identity provider does not answer";
    public static final String OVERLOADED = "The server's memory is in use; try again shortly";

    private static final Logger LOG = Logger.getLogger(Admission.class);

    /// Those of the offered secrets that have the form of a key or token.
    public List<String> plausible(Stream<String> offered) {
        return offered.filter(authenticator::isPlausible).toList();
    }

    /// The caller, if that can be told without waiting.
    public Optional<Caller> recognise(List<String> secrets) {
        return secrets.stream().findFirst().flatMap(authenticator::recognise);
    }

    /// Asks the database or the identity provider. Fails with `UNAUTHENTICATED` while a restored catalog is on hold,
    /// and otherwise only with `UNAVAILABLE`.
    public Optional<Caller> authenticate(List<String> secrets) {
        try {
            return secrets.stream()
                    .flatMap(secret -> authenticator.authenticate(secret).stream())
                    .findFirst();
        } catch (RuntimeException e) {
            if (e instanceof MonodonException known && known.code() == ErrorCode.UNAUTHENTICATED) {
                throw e;
            }
            LOG.warnf("A key or token could not be checked: %s", e.getMessage());
            throw ErrorCode.UNAVAILABLE.error(CANNOT_CHECK, e);
        }
    }

    /// Audits a request that had no valid key.
    public void noteStranger() {
        audit.note(AuditEvent.unauthenticated(AuditEvent.ANONYMOUS));
    }

    /// Fails with `OVERLOADED` if the caller is past a limit, or there is no room for another request.
    public Admitted admit(Caller caller) {
        Turns.Turn turn;
        try {
            turn = turns.admit(caller);
        } catch (MonodonException e) {
            // It names no route, so that a flood of them is one row a second.
            audit.note(new AuditEvent(
                    caller.name(), "request", null, false, AuditEvent.Outcome.DENIED, e.getMessage(), 429));
            throw e;
        }
        RequestMemory.Share share = memory.admit(caller).orElse(null);
        if (share == null) {
            turn.end();
            throw ErrorCode.OVERLOADED.error(OVERLOADED);
        }
        return new Admitted(caller, turn, share, activity, audit);
    }

    /// A request that is under way, until [#end].
    public static final class Admitted {
        private final AuditTrail trail = new AuditTrail();
        private final Caller caller;
        private final Turns.Turn turn;
        private final RequestMemory.Share share;
        private final Activity.Ticket ticket;
        private final AuditLog audit;

        private Admitted(Caller caller, Turns.Turn turn, RequestMemory.Share share, Activity activity, AuditLog audit) {
            this.caller = caller.withTrail(trail);
            this.turn = turn;
            this.share = share;
            ticket = activity.beginRequest(trail);
            this.audit = audit;
        }

        public Caller caller() {
            return caller;
        }

        /// Waits on the request's own thread while its caller gives way to others.
        /// Returns false if the client has left meanwhile.
        public boolean awaitTurn() {
            return turn.await();
        }

        /// Says that only the reply is left to send. The client may send its next request as soon as it has that.
        public void endTurn() {
            turn.end();
        }

        /// Reserves for bytes that have arrived, or returns false.
        public boolean growForBody(int bytes) {
            return share.growForBody(bytes);
        }

        /// @param status null if the client left before the reply
        /// @param whole false if the reply broke off
        public void end(String request, @Nullable Integer status, boolean whole) {
            turn.end();
            ticket.close();
            share.release();
            audit.noteRequest(new AuditedRequest(caller.name(), request, status, whole), trail);
        }
    }
}
