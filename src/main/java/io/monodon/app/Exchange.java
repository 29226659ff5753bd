package io.monodon.app;

import static java.util.Objects.requireNonNull;

import io.monodon.db.Timer;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import io.prometheus.metrics.core.metrics.Histogram;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;
import org.jboss.logging.MDC;
import org.jspecify.annotations.Nullable;

/// One request from its arrival to its end, as the log, the metrics and the traces see it. They never get its query
/// string, since clients put storage options there.
final class Exchange {
    static final String LOG_CATEGORY = "io.monodon.requests";

    private static final Logger LOG = Logger.getLogger(LOG_CATEGORY);
    private static final Histogram SECONDS =
            Timer.histogram("request", "Requests, until their replies end", "route", "status");
    private static final String ID_HEADER = "x-request-id";
    private static final Pattern PLAIN_ID = Pattern.compile("[\\w.:-]{1,128}");

    /// What proxies log when the client leaves before the reply.
    private static final int CLIENT_LEFT = 499;

    private final long start = System.nanoTime();
    private final RoutingContext context;
    private final String id;
    private final Span span;

    private final List<Consumer<@Nullable Integer>> endings = new ArrayList<>();
    private boolean over;
    private volatile String route = "none";

    private Exchange(RoutingContext context, Traces traces) {
        this.context = context;
        String given = context.request().getHeader(ID_HEADER);
        id = given != null && PLAIN_ID.matcher(given).matches()
                ? given
                : HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        span = traces.begin(context.request());

        context.response().putHeader(ID_HEADER, id);
        MDC.put("request_id", id);
        if (span.isRecording()) {
            MDC.put("trace_id", span.getSpanContext().getTraceId());
        }
        context.addHeadersEndHandler(_ -> {
            if (context.response().getStatusCode() == Refusal.OVERLOADED.status()) {
                context.response().putHeader(HttpHeaders.RETRY_AFTER, "1");
            }
        });
        context.addEndHandler(_ -> end());
    }

    static void begin(RoutingContext context, Traces traces) {
        context.put(Exchange.class.getName(), new Exchange(context, traces));
    }

    static Exchange of(RoutingContext context) {
        return requireNonNull(context.get(Exchange.class.getName()));
    }

    /// Calls `ending` once, with the reply's status, or with null if the client left first.
    void whenOver(Consumer<@Nullable Integer> ending) {
        synchronized (endings) {
            if (!over) {
                endings.add(ending);
                return;
            }
        }
        ending.accept(null);
    }

    String request() {
        return context.request().method() + " " + context.request().path();
    }

    /// Names the route, on the thread that is about to serve it.
    void enter(String route) {
        this.route = route;
        if (span.isRecording() && Thread.currentThread().isVirtual()) {
            makeCurrent();
        }
    }

    /// The scope ends with the thread, which serves no other request.
    @SuppressWarnings("MustBeClosedChecker")
    private void makeCurrent() {
        var _ = span.makeCurrent();
    }

    private void end() {
        synchronized (endings) {
            if (over) {
                return;
            }
            over = true;
        }
        Integer answered = context.response().headWritten() ? context.response().getStatusCode() : null;
        endings.forEach(ending -> ending.accept(answered));
        int status = Objects.requireNonNullElse(answered, CLIENT_LEFT);
        double seconds = (System.nanoTime() - start) / 1e9;
        SECONDS.labelValues(route, Integer.toString(status)).observe(seconds);
        if (span.isRecording()) {
            span.updateName(route)
                    .setAttribute(
                            "http.request.method", context.request().method().name())
                    .setAttribute("url.path", context.request().path())
                    .setAttribute("http.response.status_code", status)
                    .setAttribute("request_id", id)
                    .setStatus(status >= 500 ? StatusCode.ERROR : StatusCode.UNSET)
                    .end();
        }
        if (LOG.isDebugEnabled()) {
            LOG.debugf("%s %d %.1f ms", request(), status, seconds * 1000);
        }
    }
}
