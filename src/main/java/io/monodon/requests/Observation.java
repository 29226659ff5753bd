package io.monodon.requests;

import io.monodon.db.Timer;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import io.prometheus.metrics.core.metrics.Histogram;
import java.util.HexFormat;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;
import org.jboss.logging.MDC;
import org.jspecify.annotations.Nullable;

/// One request as the log, the metrics and the traces see it. They never get its query string, since clients put
/// storage options there.
public final class Observation {
    public static final String LOG_CATEGORY = "io.monodon.requests";
    public static final String ID_HEADER = "x-request-id";

    private static final Logger LOG = Logger.getLogger(LOG_CATEGORY);
    private static final Histogram SECONDS =
            Timer.histogram("request", "Requests, until their replies end", "route", "status");
    private static final Pattern PLAIN_ID = Pattern.compile("[\\w.:-]{1,128}");

    /// What proxies log when the client leaves before the reply.
    private static final int CLIENT_LEFT = 499;

    private final long start = System.nanoTime();
    private final String id;
    private final Span span;
    private volatile String route = "none";

    public Observation(Headers headers, Traces traces) {
        String given = headers.get(ID_HEADER);
        id = given != null && PLAIN_ID.matcher(given).matches()
                ? given
                : HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        span = traces.begin(headers);
        MDC.put("request_id", id);
        if (span.isRecording()) {
            MDC.put("trace_id", span.getSpanContext().getTraceId());
        }
    }

    public String id() {
        return id;
    }

    /// Names the route, on the thread that is about to serve it.
    public void enter(String route) {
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

    /// @param answered null if the client left before the reply
    public void end(String method, String path, @Nullable Integer answered) {
        int status = Objects.requireNonNullElse(answered, CLIENT_LEFT);
        double seconds = (System.nanoTime() - start) / 1e9;
        SECONDS.labelValues(route, Integer.toString(status)).observe(seconds);
        if (span.isRecording()) {
            span.updateName(route)
                    .setAttribute("http.request.method", method)
                    .setAttribute("url.path", path)
                    .setAttribute("http.response.status_code", status)
                    .setAttribute("request_id", id)
                    .setStatus(status >= 500 ? StatusCode.ERROR : StatusCode.UNSET)
                    .end();
        }
        if (LOG.isDebugEnabled()) {
            LOG.debugf("%s %s %d %.1f ms", method, path, status, seconds * 1000);
        }
    }
}
