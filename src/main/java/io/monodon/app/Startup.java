package io.monodon.app;

import io.monodon.jobs.JobRunner;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import org.flywaydb.core.Flyway;

/// Brings the database up to date before the port opens.
@Singleton
final class Startup {
    void start(@Observes @Priority(0) StartupEvent event, Flyway flyway, PeriodicTasks tasks, JobRunner jobs) {
        Service.awaitDatabase();
        flyway.migrate();
        tasks.start();
        jobs.start();
    }

    void stop(
            @Observes @Priority(Integer.MAX_VALUE) ShutdownEvent event,
            JobRunner jobs,
            PeriodicTasks tasks,
            Traces traces)
            throws IOException, InterruptedException {
        jobs.stop();
        tasks.stop();
        traces.stop();
        Service.stopDatabase();
    }
}
