package io.monodon.app;

import io.monodon.access.CurrentCaller;
import io.monodon.api.admin.SignInResource;
import io.monodon.api.iceberg.TokenResource;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.http.Requests;
import io.monodon.model.Caller;
import io.monodon.requests.Admission;
import io.monodon.requests.Traces;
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

/// Stands before every route but health and the console: finds the caller and bounds the body before any of it is read.
@Singleton
record RequestGuard(Traces traces, Metrics metrics, Admission admission, ConsoleFiles console) {
    static final long LARGEST_BODY = 16 << 20;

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
            List<String> secrets = admission.plausible(Requests.secrets(context.request()));
            Optional<Caller> known = admission.recognise(secrets);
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
                Optional<Caller> caller = admission.authenticate(secrets);
                loop.runOnContext(_ -> admit(context, caller));
            } catch (MonodonException e) {
                Refusal refusal = e.code() == ErrorCode.UNAUTHENTICATED ? Refusal.HELD : Refusal.CANNOT_CHECK;
                loop.runOnContext(_ -> refusal.send(context));
            }
        });
    }

    private void admit(RoutingContext context, Optional<Caller> caller) {
        if (caller.isEmpty()) {
            admission.noteStranger();
            context.response().putHeader("WWW-Authenticate", "Bearer");
            Refusal.NO_KEY.send(context);
            return;
        }
        if (context.response().closed()) {
            return;
        }
        Admission.Admitted admitted;
        try {
            admitted = admission.admit(caller.get());
        } catch (MonodonException e) {
            Refusal.OVERLOADED.send(context, e.getMessage());
            return;
        }
        CurrentCaller.set(context, admitted.caller());
        Exchange exchange = Exchange.of(context);
        exchange.admit(admitted);
        exchange.whenOver(status ->
                admitted.end(exchange.request(), status, context.response().ended()));
        if (!UPLOAD.matcher(context.normalizedPath()).matches()) {
            gather(context, LARGEST_BODY, admitted::growForBody);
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
