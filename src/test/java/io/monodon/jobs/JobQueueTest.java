package io.monodon.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MemoryBudget;
import io.monodon.base.Started;
import io.monodon.base.Workers;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.model.Caller;
import io.monodon.testing.Postgres;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class JobQueueTest {
    private static final JobJson JSON = new JobJson(new ObjectMapper());
    private static Database database;
    private static UUID entry;
    private final JobQueue queue = new JobQueue(database, JSON);
    private final Activity activity = new Activity(database);

    @BeforeAll
    static void createDatabase() throws IOException, SQLException {
        database = new Database(Postgres.createCatalog());
        entry = database.query(Sql.of("SELECT id FROM entry"), row -> row.getObject(1, UUID.class))
                .getFirst();
    }

    @BeforeEach
    void clear() {
        var _ = database.write(Sql.of("DELETE FROM job"));
    }

    private UUID enqueue(String subject, String spec) {
        return queue.enqueue(new Job.Key(entry, "test", subject), spec, Caller.ADMIN);
    }

    private Job job(UUID id) {
        return queue.find(id).orElseThrow();
    }

    @Test
    void onlyWaitingJobsAreJoinedAndOneKeyRunsAtATime() {
        UUID first = enqueue("a", "{\"m\": 1, \"n\": 1}");
        assertThat(enqueue("a", "{\"n\": 2}")).isEqualTo(first);
        Job running = queue.claim(true).orElseThrow();
        assertThat(running.spec()).isEqualTo("{\"m\": 1, \"n\": 2}");
        UUID second = enqueue("a", "3");
        assertThat(second).isNotEqualTo(first);
        assertThat(queue.claim(true)).isEmpty();
        queue.finish(running, null);
        assertThat(queue.claim(true)).map(Job::id).contains(second);
    }

    @Test
    void awaitsAJobThatEndsHereOrElsewhereButOnlySoLong() {
        for (JobQueue runner : List.of(queue, new JobQueue(database, JSON))) {
            UUID id = enqueue("a", "{}");
            Job running = runner.claim(true).orElseThrow();
            assertThat(queue.await(id, Duration.ofMillis(30))).map(Job::state).contains(Job.State.RUNNING);
            Started<Optional<Job>> waiting = Workers.start(() -> queue.await(id, Duration.ofMinutes(5)));
            runner.finish(running, null);
            runner.announceEnd();
            assertThat(waiting.join()).map(Job::state).contains(Job.State.DONE);
        }
        assertThat(queue.await(UUID.randomUUID(), Duration.ofMinutes(5))).isEmpty();
    }

    @Test
    void eachJobIsClaimedOnce() {
        List<UUID> ids =
                IntStream.range(0, 40).mapToObj(n -> enqueue("" + n, "{}")).toList();
        assertThat(IntStream.range(0, 50)
                        .boxed()
                        .gather(Gatherers.mapConcurrent(4, _ -> queue.claim(true)))
                        .flatMap(Optional::stream)
                        .map(Job::id))
                .containsExactlyInAnyOrderElementsOf(ids);
    }

    @Test
    void aLapsedClaimCannotCommitOrFinish() {
        UUID id = enqueue("a", "{}");
        Job lapsed = queue.claim(true).orElseThrow();
        var _ = database.write(Sql.of("UPDATE job SET due = now()"));
        assertThat(queue.claim(true)).map(Job::attempt).contains(2);
        assertThatThrownBy(new Claim(queue, activity, lapsed)::beforeCommit).hasMessageContaining("cancelled");
        queue.finish(lapsed, null);
        assertThat(job(id).state()).isEqualTo(Job.State.RUNNING);
    }

    @Test
    void aJobIsEitherCancelledOrCommits() {
        UUID early = enqueue("a", "{}");
        var cancelled = new Claim(queue, activity, queue.claim(true).orElseThrow());
        queue.cancel(early);
        assertThatThrownBy(cancelled::beforeCommit).hasMessageContaining("cancelled");

        UUID late = enqueue("a", "{}");
        var committing = new Claim(queue, activity, queue.claim(true).orElseThrow());
        committing.report(0.5);
        committing.beforeCommit();
        queue.cancel(late);
        assertThat(job(late)).extracting(Job::state, Job::progress).containsExactly(Job.State.RUNNING, 0.5);
    }

    @Test
    void aJobThatIsCancelledDuringACommitStopsAfterIt() {
        for (Consumer<Claim> next : List.<Consumer<Claim>>of(Claim::beforeCommit, claim -> {
            claim.report(0.6);
            claim.renew();
            claim.cancellation().checkNow();
        })) {
            UUID id = enqueue("a", "{\"secret\": 1}");
            var claim = new Claim(queue, activity, queue.claim(true).orElseThrow());
            claim.beforeCommit();
            queue.cancel(id);
            claim.renew();
            claim.cancellation().checkNow();
            assertThatThrownBy(() -> next.accept(claim)).hasMessageContaining("cancelled");
            assertThat(job(id)).extracting(Job::state, Job::spec).containsExactly(Job.State.CANCELLED, "{}");
        }
    }

    @Test
    void theRunnerRetriesWhatMayPassAndHandsBackOnStopping() throws InterruptedException {
        var started = new CountDownLatch(1);
        var handler = new JobHandler() {
            @Override
            public String kind() {
                return "test";
            }

            @Override
            public void run(Claim claim, Execution execution) {
                if (claim.job().spec().equals("0")) {
                    for (started.countDown(); ; LockSupport.parkNanos(1_000_000)) {
                        execution.cancellation().check();
                    }
                }
                if (claim.job().attempt() == 1) {
                    throw (claim.job().spec().equals("1") ? ErrorCode.UNAVAILABLE : ErrorCode.INVALID_INPUT)
                            .error("No");
                }
            }
        };
        try (var budget = new MemoryBudget(64 << 20)) {
            var runner = new JobRunner(queue, activity, budget, List.of(handler));
            runner.start();
            UUID endless = enqueue("endless", "0");
            UUID flaky = enqueue("flaky", "1");
            UUID wrong = enqueue("wrong", "2");
            started.await();
            while (job(flaky).isActive() || job(wrong).isActive()) {
                Thread.sleep(20);
            }
            runner.stop();
            assertThat(job(flaky)).extracting(Job::state, Job::attempt).containsExactly(Job.State.DONE, 2);
            assertThat(job(wrong))
                    .extracting(Job::state, Job::failure)
                    .containsExactly(Job.State.FAILED, new Job.Failure(ErrorCode.INVALID_INPUT, "No"));
            assertThat(queue.claim(true)).map(Job::id).contains(endless);
        }
    }
}
