package io.monodon.app;

import io.monodon.jobs.JobRunner;
import io.monodon.requests.Traces;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import org.flywaydb.core.Flyway;

/// Brings the database up to date before the ports open.
@Singleton
final class Startup {
    void start(
            @Observes @Priority(0) StartupEvent event,
            Flyway flyway,
            PeriodicTasks tasks,
            JobRunner jobs,
            FlightPort flight) {
        Service.awaitDatabase();
        flyway.migrate();
        tasks.start();
        jobs.start();
        flight.open();
    }

    void stop(
            @Observes @Priority(Integer.MAX_VALUE) ShutdownEvent event,
            JobRunner jobs,
            PeriodicTasks tasks,
            Traces traces,
            FlightPort flight)
            throws IOException, InterruptedException {
        flight.close();
        jobs.stop();
        tasks.stop();
        traces.stop();
        Service.stopDatabase();
    }
}
