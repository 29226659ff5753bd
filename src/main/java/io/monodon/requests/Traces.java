package io.monodon.requests;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import jakarta.inject.Singleton;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// OpenTelemetry's SDK, set up by its own variables. It is not even loaded unless they name a collector.
@Singleton
public final class Traces {
    private static final TextMapGetter<Headers> HEADERS = new TextMapGetter<>() {
        @Override
        public Iterable<String> keys(Headers headers) {
            return headers.names();
        }

        @Override
        public @Nullable String get(@Nullable Headers headers, String name) {
            return headers == null ? null : headers.get(name);
        }
    };

    private final @Nullable OpenTelemetrySdk sdk =
            Stream.of("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
                            .map(System::getenv)
                            .anyMatch(endpoint -> endpoint != null && !endpoint.isEmpty())
                    ? start()
                    : null;

    private static OpenTelemetrySdk start() {
        return AutoConfiguredOpenTelemetrySdk.builder()
                .addPropertiesSupplier(() -> Map.of(
                        "otel.service.name", "monodon",
                        "otel.exporter.otlp.protocol", "http/protobuf",
                        "otel.metrics.exporter", "none",
                        "otel.logs.exporter", "none"))
                .disableShutdownHook()
                .setResultAsGlobal()
                .build()
                .getOpenTelemetrySdk();
    }

    /// A request's span, in the trace that its headers name.
    Span begin(Headers headers) {
        return sdk == null
                ? Span.getInvalid()
                : sdk.getTracer("monodon")
                        .spanBuilder("request")
                        .setSpanKind(SpanKind.SERVER)
                        .setParent(
                                sdk.getPropagators().getTextMapPropagator().extract(Context.root(), headers, HEADERS))
                        .startSpan();
    }

    /// Sends the spans that are still waiting.
    public void stop() {
        if (sdk != null) {
            sdk.close();
        }
    }
}
