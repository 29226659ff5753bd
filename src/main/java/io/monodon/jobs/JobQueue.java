package io.monodon.jobs;

import io.monodon.base.ErrorCode;
import io.monodon.db.Database;
import io.monodon.db.Outcome;
import io.monodon.db.Sql;
import io.monodon.model.Caller;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// The jobs of all replicas, in Postgres. Leases go by the database's clock.
@Singleton
public final class JobQueue {
    private static final String COLUMNS =
            "id, number, entry_id, kind, spec, caller, state, attempt, progress, error_code, error, created";
    private static final String LEASE_END = "now() + interval '30 seconds'";
    private static final String ACTIVE = "state IN ('QUEUED', 'RUNNING')";
    private static final String KEY = "entry_id = ? AND kind = ? AND subject = ?";
    private static final String HELD = " WHERE id = ? AND attempt = ? AND state = 'RUNNING'";
    private static final String CANCEL = "UPDATE job SET state = 'CANCELLED', due = now() WHERE " + ACTIVE
            + " AND (NOT committing OR due < now()) AND ";

    private static final String ENQUEUE = """
            INSERT INTO job (entry_id, kind, subject, spec, caller, due)
            VALUES (?, ?, ?, ?::jsonb, ?, now() + ? * interval '1 millisecond')
            ON CONFLICT (entry_id, kind, subject) WHERE state = 'QUEUED'
            DO UPDATE SET spec = job.spec || excluded.spec, caller = excluded.caller
            RETURNING id, CASE WHEN ? THEN set_config('synchronous_commit', 'off', true) END""";

    private static final String CLAIM = """
            UPDATE job SET state = 'RUNNING', attempt = attempt + 1, committing = false, due = %s
            WHERE id = (
                SELECT id FROM job AS next WHERE %s AND due <= now() AND NOT EXISTS (
                    SELECT FROM job WHERE state = 'RUNNING' AND id <> next.id
                    AND (entry_id, kind, subject) = (next.entry_id, next.kind, next.subject))
                ORDER BY due LIMIT 1 FOR UPDATE SKIP LOCKED)
            RETURNING %s""".formatted(LEASE_END, ACTIVE, COLUMNS);

    private final Database database;
    private final Semaphore news = new Semaphore(0);

    public JobQueue(Database database) {
        this.database = database;
    }

    /// Adds a job. If one with this key is waiting, it takes the fields of the new spec and stands for both.
    public UUID enqueue(Job.Key key, String spec, Caller caller) {
        UUID id = insert(key, spec, caller, Duration.ZERO, false);
        wake();
        return id;
    }

    /// Adds a job that waits first, so that it stands for many. It is cheap enough to follow every commit, since it
    /// does not wait for the disk: a crash of the database may lose it.
    public void suggest(Job.Key key, String spec, Caller caller, Duration delay) {
        insert(key, spec, caller, delay, true);
    }

    private UUID insert(Job.Key key, String spec, Caller caller, Duration delay, boolean unsynced) {
        Sql statement = Sql.of(
                ENQUEUE, key.entryId(), key.kind(), key.subject(), spec, caller.name(), delay.toMillis(), unsynced);
        return database.query(statement, row -> row.getObject(1, UUID.class)).getFirst();
    }

    public Optional<Job> find(UUID id) {
        return select("id = ?", id).stream().findFirst();
    }

    /// The newest jobs whose numbers are below `before`.
    public List<Job> list(long before, int limit) {
        return select("number < ? ORDER BY number DESC LIMIT ?", before, limit);
    }

    /// Whether a job with this key is waiting or running.
    public boolean isActive(Job.Key key) {
        return !select(ACTIVE + " AND " + KEY, key.entryId(), key.kind(), key.subject())
                .isEmpty();
    }

    /// Does nothing to a job that has ended or is committing.
    public void cancel(UUID id) {
        change(Sql.of(CANCEL + "id = ?", id));
    }

    /// Returns whether any job was cancelled.
    public boolean cancel(Job.Key key) {
        return change(Sql.of(CANCEL + KEY, key.entryId(), key.kind(), key.subject()));
    }

    /// Forgets the jobs that ended more than a day ago.
    public void expire() {
        change(Sql.of("DELETE FROM job WHERE NOT " + ACTIVE + " AND due < now() - interval '1 day'"));
    }

    /// Takes the job that has been due the longest, which may be one whose lease has run out.
    Optional<Job> claim() {
        return database.query(Sql.of(CLAIM), JobQueue::read).stream().findFirst();
    }

    /// Returns false when the claim no longer holds.
    boolean renew(Job job, double progress, boolean committing) {
        return change(Sql.of(
                "UPDATE job SET progress = ?, committing = committing OR ?, due = " + LEASE_END + HELD,
                progress,
                committing,
                job.id(),
                job.attempt()));
    }

    void finish(Job job) {
        change(Sql.of(
                "UPDATE job SET state = 'DONE', progress = 1, error_code = NULL, error = NULL, due = now()" + HELD,
                job.id(),
                job.attempt()));
    }

    /// Ends an attempt. With a pause, the job stays running and its lease ends then, so it is claimed again.
    void fail(Job job, Job.Failure failure, @Nullable Duration pause) {
        change(Sql.of(
                "UPDATE job SET state = ?, error_code = ?, error = ?, committing = false,"
                        + " due = now() + ? * interval '1 millisecond'" + HELD,
                (pause == null ? Job.State.FAILED : Job.State.RUNNING).name(),
                failure.code().name(),
                failure.message().replace('\0', ' '),
                pause == null ? 0 : pause.toMillis(),
                job.id(),
                job.attempt()));
    }

    /// Tells this process's runner to look at the queue now.
    void wake() {
        news.release();
    }

    void awaitNews(Duration longest) throws InterruptedException {
        if (news.tryAcquire(longest.toMillis(), TimeUnit.MILLISECONDS)) {
            news.drainPermits();
        }
    }

    private boolean change(Sql statement) {
        Outcome outcome = database.write(statement);
        if (outcome == Outcome.UNKNOWN) {
            throw ErrorCode.UNAVAILABLE.error("The database did not say whether the job was changed");
        }
        return outcome == Outcome.APPLIED;
    }

    private List<Job> select(String condition, Object... arguments) {
        return database.query(Sql.of("SELECT " + COLUMNS + " FROM job WHERE " + condition, arguments), JobQueue::read);
    }

    private static Job read(ResultSet row) throws SQLException {
        String code = row.getString("error_code");
        return new Job(
                row.getObject("id", UUID.class),
                row.getLong("number"),
                row.getObject("entry_id", UUID.class),
                row.getString("kind"),
                row.getString("spec"),
                new Caller(row.getString("caller")),
                Job.State.valueOf(row.getString("state")),
                row.getInt("attempt"),
                row.getDouble("progress"),
                code == null ? null : new Job.Failure(ErrorCode.valueOf(code), row.getString("error")),
                row.getTimestamp("created").toInstant());
    }
}
