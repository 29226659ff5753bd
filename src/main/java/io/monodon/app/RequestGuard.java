package io.monodon.app;

import io.monodon.access.AuditEvent;
import io.monodon.access.AuditLog;
import io.monodon.access.Authenticator;
import io.monodon.access.CurrentCaller;
import io.monodon.api.admin.SignInResource;
import io.monodon.api.iceberg.TokenResource;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.http.Requests;
import io.monodon.jobs.Activity;
import io.monodon.model.AuditTrail;
import io.monodon.model.Caller;
import io.monodon.storage.Location;
import io.quarkus.runtime.configuration.MemorySize;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jboss.logging.Logger;

/// Stands before every route but health and the console: finds the caller and bounds the body before any of it is read.
@Singleton
record RequestGuard(
        Traces traces,
        Metrics metrics,
        RequestMemory memory,
        Authenticator authenticator,
        AuditLog audit,
        Activity activity,
        ConsoleFiles console) {
    static final long LARGEST_BODY = 16 << 20;

    private static final Logger LOG = Logger.getLogger(RequestGuard.class);
    /// Fits the memory that every request has.
    private static final long LARGEST_SMALL_BODY = 64 << 10;
    private static final long LARGEST_UPLOAD = ConfigProvider.getConfig()
            .getValue("quarkus.http.limits.max-body-size", MemorySize.class)
            .asLongValue();

    private static final Duration LONGEST_STALL = Duration.ofMinutes(1);

    /// The routes that stream their bodies.
    private static final Pattern UPLOAD =
            Pattern.compile("/v1/table/[^/]+/(create|insert|merge_insert)/?|/api/v1/tables/[^/]+/import");

    void install(@Observes Router router) {
        // This follows Quarkus's own limit on bodies, which only uploads can reach.
        router.route().order(-1).handler(this::observe);
        router.route().failureHandler(RequestGuard::passOnUnlessUnheard);
    }

    /// A reply that cannot be written, since its client has left, is no failure of the server for Quarkus to log.
    private static void passOnUnlessUnheard(RoutingContext context) {
        boolean over = context.response().closed() || context.response().ended();
        if (!over || context.failure() instanceof Error) {
            context.next();
        }
    }

    private void observe(RoutingContext context) {
        if (Location.contains("/q/health", context.normalizedPath())) {
            context.next();
        } else if (!context.normalizedPath().equals(Metrics.PATH)) {
            Exchange.begin(context, traces);
            guard(context);
        } else if (Requests.secrets(context.request()).anyMatch(metrics::accepts)) {
            metrics.serve(context);
        } else {
            Refusal.NO_KEY.send(context);
        }
    }

    private void guard(RoutingContext context) {
        String path = context.normalizedPath();
        if (ConsoleFiles.isAskedFor(context)) {
            console.serve(context);
        } else if (path.equals(TokenResource.PATH) || path.equals(SignInResource.PATH)) {
            gather(context, LARGEST_SMALL_BODY, _ -> true);
        } else {
            List<String> secrets = Requests.secrets(context.request())
                    .filter(authenticator::isPlausible)
                    .toList();
            Optional<Caller> known = secrets.stream().findFirst().flatMap(authenticator::recognise);
            if (known.isPresent() || secrets.isEmpty()) {
                admit(context, known);
            } else {
                lookUp(context, secrets);
            }
        }
    }

    /// Asks the database or the identity provider, off the event loop.
    private void lookUp(RoutingContext context, List<String> secrets) {
        Context loop = Vertx.currentContext();
        context.request().pause();
        Thread.startVirtualThread(() -> {
            try {
                Optional<Caller> caller = secrets.stream()
                        .flatMap(secret -> authenticator.authenticate(secret).stream())
                        .findFirst();
                loop.runOnContext(_ -> admit(context, caller));
            } catch (RuntimeException e) {
                if (e instanceof MonodonException known && known.code() == ErrorCode.UNAUTHENTICATED) {
                    loop.runOnContext(_ -> Refusal.HELD.send(context));
                    return;
                }
                LOG.warnf("A key or token could not be checked: %s", e.getMessage());
                loop.runOnContext(_ -> Refusal.CANNOT_CHECK.send(context));
            }
        });
    }

    private void admit(RoutingContext context, Optional<Caller> caller) {
        if (caller.isEmpty()) {
            audit.note(AuditEvent.unauthenticated(AuditEvent.ANONYMOUS));
            context.response().putHeader("WWW-Authenticate", "Bearer");
            Refusal.NO_KEY.send(context);
            return;
        }
        if (context.response().closed()) {
            return;
        }
        RequestMemory.Share share = memory.admit(caller.get()).orElse(null);
        if (share == null) {
            Refusal.OVERLOADED.send(context);
            return;
        }
        var trail = new AuditTrail();
        CurrentCaller.set(context, caller.get().withTrail(trail));
        Activity.Ticket ticket = activity.beginRequest();
        Exchange exchange = Exchange.of(context);
        exchange.whenOver(status -> {
            ticket.close();
            share.release();
            audit.noteRequest(caller.get(), trail, exchange.request(), status);
        });
        if (!UPLOAD.matcher(context.normalizedPath()).matches()) {
            gather(context, LARGEST_BODY, share::growForBody);
        } else if (Objects.toString(context.request().query(), "").contains("upload_id=")) {
            // A part goes to its route at once, which marks it, so that its upload fails if the part breaks off later.
            stream(context, Buffer.buffer());
        } else {
            WholeBody.read(context, LARGEST_SMALL_BODY, LONGEST_STALL, _ -> true, start -> stream(context, start));
        }
    }

    private static void gather(RoutingContext context, long largest, IntPredicate reserve) {
        WholeBody.read(context, largest, LONGEST_STALL, reserve, _ -> Refusal.TOO_LARGE.send(context));
    }

    private void stream(RoutingContext context, Buffer start) {
        StreamedBody.begin(context, start, LARGEST_UPLOAD, LONGEST_STALL);
    }
}
