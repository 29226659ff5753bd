package io.monodon.db;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Scope;
import io.prometheus.metrics.core.metrics.Histogram;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;

/// Times one kind of work for the metrics and, inside a trace, as a span.
public final class Timer {
    private final String name;
    private final Histogram seconds;

    public Timer(String name, String help) {
        this.name = name;
        seconds = histogram(name, help, "kind", "outcome");
    }

    /// The metric `monodon_<name>_duration_seconds`.
    public static Histogram histogram(String name, String help, String... labels) {
        return Histogram.builder()
                .name("monodon_" + name + "_duration_seconds")
                .help(help)
                .labelNames(labels)
                .classicOnly()
                .classicUpperBounds(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 600)
                .withoutExemplars()
                .register();
    }

    /// The outcome is `ok`, or the code of the error that the work throws.
    public <T> T time(String kind, Supplier<T> work) {
        return time(kind, work, _ -> "ok");
    }

    public <T> T time(String kind, Supplier<T> work, Function<T, String> outcomeOf) {
        long start = System.nanoTime();
        Span span = Span.current().isRecording()
                ? GlobalOpenTelemetry.getTracer("monodon")
                        .spanBuilder(name + " " + kind)
                        .startSpan()
                : Span.getInvalid();
        String outcome = ErrorCode.INTERNAL.name();
        try (Scope _ = span.makeCurrent()) {
            T result = work.get();
            outcome = outcomeOf.apply(result);
            return result;
        } catch (MonodonException e) {
            outcome = e.code().name();
            span.setStatus(StatusCode.ERROR);
            throw e;
        } finally {
            outcome = outcome.toLowerCase(Locale.ROOT);
            seconds.labelValues(kind, outcome).observe((System.nanoTime() - start) / 1e9);
            span.setAttribute("outcome", outcome).end();
        }
    }
}
