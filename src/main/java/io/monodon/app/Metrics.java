package io.monodon.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.access.Authenticator;
import io.monodon.base.MemoryBudget;
import io.monodon.base.MonodonException;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.requests.RequestMemory;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;

/// Answers Prometheus. No label names a table or a caller, and a scrape works while the database is down.
@Singleton
final class Metrics {
    static final String PATH = "/q/metrics";

    private static final String BACKLOG = """
            SELECT 'jobs_due', count(*) FROM job WHERE state IN ('QUEUED', 'RUNNING') AND due <= now()
            UNION ALL SELECT 'jobs_running', count(*) FROM job WHERE state = 'RUNNING' AND due > now()
            UNION ALL SELECT 'pending_versions', count(*) FROM pending_version WHERE decided < now() - interval '1 second'
            UNION ALL SELECT 'failing_sinks', count(*) FROM event_sink WHERE failures > 0 AND NOT paused
            UNION ALL SELECT 'stopped_tables', count(*) FROM entry WHERE stopped_by IS NOT NULL AND parent_id IS NOT NULL""";

    private final Optional<String> key = Settings.text("METRICS_KEY");
    private final Authenticator authenticator;
    private final Database database;
    private final MemoryBudget budget;
    private final RequestMemory requests;
    private boolean registered;

    Metrics(Authenticator authenticator, Database database, MemoryBudget budget, RequestMemory requests) {
        this.authenticator = authenticator;
        this.database = database;
        this.budget = budget;
        this.requests = requests;
    }

    boolean accepts(String secret) {
        return authenticator.isAdminKey(secret)
                || key.filter(ours -> MessageDigest.isEqual(secret.getBytes(UTF_8), ours.getBytes(UTF_8)))
                        .isPresent();
    }

    void serve(RoutingContext context) {
        Thread.startVirtualThread(() -> {
            try {
                register();
                var text = new ByteArrayOutputStream();
                PrometheusTextFormatWriter.create().write(text, PrometheusRegistry.defaultRegistry.scrape());
                var _ = context.response()
                        .putHeader(HttpHeaders.CONTENT_TYPE, PrometheusTextFormatWriter.CONTENT_TYPE)
                        .end(Buffer.buffer(text.toByteArray()));
            } catch (IOException | RuntimeException e) {
                context.fail(e);
            }
        });
    }

    /// Gauges wait for the first scrape, so that they cost a start nothing.
    private synchronized void register() {
        if (registered) {
            return;
        }
        registered = true;
        JvmMetrics.builder().register();
        gauge("work_memory_used_bytes", "Arrow buffers of running work", budget::usedBytes);
        gauge("sql_memory_used_bytes", "SQL workers, which share the limit with Arrow buffers", budget::childBytes);
        gauge("work_memory_limit_bytes", "The part of the memory budget that is for running work", budget::workBytes);
        gauge("request_memory_reserved_bytes", "Heap set aside for requests and their JSON bodies", requests::reserved);
        GaugeWithCallback.builder()
                .name("monodon_backlog")
                .help("What waits in the catalog, for all replicas together")
                .labelNames("kind")
                .callback(this::backlog)
                .register();
    }

    private void backlog(GaugeWithCallback.Callback gauge) {
        try {
            database.query(Sql.of(BACKLOG), row -> Map.entry(row.getString(1), row.getLong(2)))
                    .forEach(count -> gauge.call(count.getValue(), count.getKey()));
        } catch (MonodonException _) {
            // The failure is counted among the database's calls.
        }
    }

    private static void gauge(String name, String help, LongSupplier value) {
        GaugeWithCallback.builder()
                .name("monodon_" + name)
                .help(help)
                .callback(gauge -> gauge.call((double) value.getAsLong()))
                .register();
    }
}
