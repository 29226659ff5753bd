package io.monodon.app;

import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.jobs.JobRunner;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.roots.StorageRoots;
import io.smallrye.health.api.Wellness;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;
import org.jboss.logging.Logger;

/// The health checks. Anyone may ask, so a reply gives no reason; the log does.
@Singleton
final class Health {
    private static final Logger LOG = Logger.getLogger(Health.class);

    /// A restart helps only with what is wrong inside this process.
    @Produces
    @Singleton
    @Liveness
    HealthCheck jobs(JobRunner jobs) {
        return () -> HealthCheckResponse.named("jobs").status(jobs.isAlive()).build();
    }

    /// A standby answers too, but takes no commit.
    @Produces
    @Singleton
    @Readiness
    HealthCheck database(Database database) {
        Sql writable = Sql.of("SELECT FROM entry WHERE current_setting('transaction_read_only') = 'off' LIMIT 1");
        return new Probe(
                "database",
                Duration.ZERO,
                () -> database.first(writable, _ -> true).isPresent());
    }

    /// No part of readiness: all replicas share a root, and still serve the catalog and other roots without it.
    @Produces
    @Singleton
    @Wellness
    HealthCheck storage(StorageRoots roots) {
        return new Probe("storage", Duration.ofSeconds(5), () -> {
            roots.all().forEach(ObjectStore::probe);
            return true;
        });
    }

    /// Runs one test at a time however many ask, and does not wait long for it.
    private static final class Probe implements HealthCheck {
        private static final int PATIENCE_SECONDS = 3;

        private final String name;
        private final Duration trusted;
        private final BooleanSupplier test;
        private CompletableFuture<Boolean> last = CompletableFuture.completedFuture(true);
        private Instant next = Instant.MIN;

        Probe(String name, Duration trusted, BooleanSupplier test) {
            this.name = name;
            this.trusted = trusted;
            this.test = test;
        }

        @Override
        public HealthCheckResponse call() {
            boolean up = current()
                    .copy()
                    .completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS)
                    .join();
            return HealthCheckResponse.named(name).status(up).build();
        }

        private synchronized CompletableFuture<Boolean> current() {
            if (last.isDone() && !Instant.now().isBefore(next)) {
                boolean wasUp = last.resultNow();
                next = Instant.now().plus(trusted);
                last = CompletableFuture.supplyAsync(test::getAsBoolean, Thread::startVirtualThread)
                        .exceptionally(failure -> {
                            if (wasUp) {
                                LOG.warnf("The %s check failed: %s", name, Service.explain(failure));
                            }
                            return false;
                        });
            }
            return last;
        }
    }
}
