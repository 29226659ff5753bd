package io.monodon.app;

import io.monodon.catalog.events.EventWatch;
import io.monodon.catalog.events.SinkRunner;
import io.monodon.jobs.JobRunner;
import io.monodon.requests.Traces;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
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
            EventWatch events,
            SinkRunner sinks,
            FlightPort flight) {
        Service.awaitDatabase();
        flyway.migrate();
        tasks.start();
        jobs.start();
        events.start();
        sinks.start();
        flight.open();
    }

    /// The server is about to wait for its requests, of which a long poll would take a minute.
    void endLongPolls(@Observes ShutdownDelayInitiatedEvent event, EventWatch events) {
        events.dismissReaders();
    }

    void stop(
            @Observes @Priority(Integer.MAX_VALUE) ShutdownEvent event,
            JobRunner jobs,
            SinkRunner sinks,
            EventWatch events,
            PeriodicTasks tasks,
            Traces traces,
            FlightPort flight)
            throws IOException, InterruptedException {
        flight.close();
        sinks.stop();
        events.stop();
        jobs.stop();
        tasks.stop();
        traces.stop();
        Service.stopDatabase();
    }
}
