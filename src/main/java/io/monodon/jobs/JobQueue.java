package io.monodon.jobs;

import static java.util.Objects.requireNonNull;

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
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// The jobs of all replicas, in Postgres. Leases go by the database's clock.
@Singleton
public final class JobQueue {
    private static final String WITHOUT_SECRET =
            "CASE jsonb_typeof(spec) WHEN 'object' THEN spec - 'secret' ELSE spec END";
    private static final String AUTOMATIC = "caller = '" + Caller.SYSTEM.name() + "'";
    private static final String MERGE =
            "(kind, subject) = ('%s', '%s')".formatted(Routine.KIND, Routine.MERGE.subject());
    private static final String COLUMNS =
            "id, number, entry_id, kind, spec, caller, state, attempt, progress, error_code, error, created, due, result, "
                    + WITHOUT_SECRET + " AS shown_spec";
    private static final String LEASE_END = "now() + interval '30 seconds'";
    private static final String ACTIVE = "state IN ('QUEUED', 'RUNNING')";
    private static final String KEY = "entry_id = ? AND kind = ? AND subject = ?";
    private static final String HELD = " WHERE id = ? AND attempt = ? AND state = 'RUNNING'";
    private static final String CANCEL = """
            UPDATE job SET cancelling = true,
                state = CASE WHEN %1$s THEN state ELSE 'CANCELLED' END,
                due = CASE WHEN %1$s THEN due ELSE now() END,
                spec = CASE WHEN %1$s THEN spec ELSE %2$s END
            WHERE %3$s AND\s""".formatted("committing AND due >= now()", WITHOUT_SECRET, ACTIVE);

    /// Only a commit that is under way already outlasts a cancellation.
    private static final String RENEW =
            "UPDATE job SET progress = ?, committing = ?, due = " + LEASE_END + HELD + " AND (NOT cancelling OR ?)";

    private static final String STOP =
            "UPDATE job SET state = 'CANCELLED', committing = false, due = now(), spec = " + WITHOUT_SECRET + HELD;

    private static final String ENQUEUE = """
            INSERT INTO job (entry_id, kind, subject, spec, caller, due)
            VALUES (?, ?, ?, ?::jsonb, ?, now() + ? * interval '1 millisecond')
            ON CONFLICT (entry_id, kind, subject) WHERE state = 'QUEUED'
            DO UPDATE SET spec = job.spec || excluded.spec, caller = excluded.caller, due = least(job.due, excluded.due)
            RETURNING id, CASE WHEN ? THEN set_config('synchronous_commit', 'off', true) END""";

    private static final String ENQUEUE_BELOW = """
            WITH RECURSIVE below AS (
                SELECT id, kind FROM entry WHERE id = ?
                UNION ALL
                SELECT entry.id, entry.kind FROM below JOIN entry ON parent_id = below.id WHERE below.kind = 'NAMESPACE')
            INSERT INTO job (entry_id, kind, subject, spec, caller, due)
            SELECT id, ?, ?, ?::jsonb, ?, now() + random() * ? * interval '1 second'
            FROM below WHERE kind IN ('LANCE_TABLE', 'ICEBERG_TABLE') ORDER BY id
            ON CONFLICT (entry_id, kind, subject) WHERE state = 'QUEUED' DO\s""";
    private static final String NOTE = """
            INSERT INTO job (entry_id, kind, subject, spec, caller, due, state, progress, result)
            VALUES (?, ?, '', '{"client": true}', ?, now(), 'DONE', 1, ?::jsonb) RETURNING id""";

    private static final String CLAIM = """
            UPDATE job SET state = 'RUNNING', attempt = attempt + 1, committing = false, due = %s
            WHERE id = (
                SELECT id FROM job AS next WHERE %s AND due <= now()
                AND CASE WHEN %s THEN ?::boolean WHEN %s THEN ? ELSE ? END AND NOT EXISTS (
                    SELECT FROM job WHERE state = 'RUNNING' AND id <> next.id
                    AND (entry_id, kind, subject) = (next.entry_id, next.kind, next.subject))
                ORDER BY due LIMIT 1 FOR UPDATE SKIP LOCKED)
            RETURNING %s""".formatted(LEASE_END, ACTIVE, MERGE, AUTOMATIC, COLUMNS);

    private static final String EXPIRE = """
            DELETE FROM job WHERE NOT %1$s AND (due < now() - interval '7 days' OR id IN (
                SELECT id FROM (
                    SELECT id, row_number() OVER (PARTITION BY entry_id, state ORDER BY number DESC) AS place
                    FROM job WHERE NOT %1$s AND %2$s) ended
                WHERE place > 100))""".formatted(ACTIVE, AUTOMATIC);

    private static final Duration POLL = Duration.ofMillis(100);

    private final Database database;
    private final JobJson json;
    private final Semaphore news = new Semaphore(0);
    /// Opens, and is replaced, each time that this process ends an attempt.
    private final AtomicReference<CountDownLatch> nextEnd = new AtomicReference<>(new CountDownLatch(1));

    public JobQueue(Database database, JobJson json) {
        this.json = json;
        this.database = database;
    }

    /// Adds a job. If one with this key is waiting, it takes the fields of the new spec and stands for both.
    public UUID enqueue(Job.Key key, String spec, Caller caller) {
        UUID id = insert(key, spec, caller, Duration.ZERO, false);
        wake();
        return id;
    }

    public UUID enqueue(Job.Key key, Record spec, Caller caller) {
        return enqueue(key, json.write(spec), caller);
    }

    /// Adds a job that stands for itself alone, and may run beside others of its kind.
    public UUID submit(UUID entryId, String kind, Record spec, Caller caller) {
        return enqueue(new Job.Key(entryId, kind, UUID.randomUUID().toString()), spec, caller);
    }

    /// Adds an automatic job that waits first, so that it stands for many, or brings a waiting one forward. It is cheap
    /// enough to follow every commit, since it does not wait for the disk: a crash of the database may lose it.
    public void suggest(Job.Key key, String spec, Duration delay) {
        insert(key, spec, Caller.SYSTEM, delay, true);
        if (delay.isZero()) {
            wake();
        }
    }

    public void suggest(Job.Key key, Record spec, Duration delay) {
        suggest(key, json.write(spec), delay);
    }

    /// Gives each table at or below an entry an automatic job, at a random time within a period.
    ///
    /// @param hasten whether one that is waiting already is brought forward
    public void suggestBelow(UUID top, Routine routine, Duration within, boolean hasten) {
        String sql = ENQUEUE_BELOW + (hasten ? "UPDATE SET due = least(job.due, excluded.due)" : "NOTHING");
        var _ = database.write(Sql.of(
                sql, top, Routine.KIND, routine.subject(), routine.spec(), Caller.SYSTEM.name(), within.toSeconds()));
    }

    /// Adds a job that is done already, for work that a client has run.
    public UUID note(UUID entryId, String kind, Caller caller, Object result) {
        return database.query(
                        Sql.of(NOTE, entryId, kind, caller.name(), json.write(result)),
                        row -> row.getObject(1, UUID.class))
                .getFirst();
    }

    private UUID insert(Job.Key key, String spec, Caller caller, Duration delay, boolean unsynced) {
        Sql statement = Sql.of(
                ENQUEUE, key.entryId(), key.kind(), key.subject(), spec, caller.name(), delay.toMillis(), unsynced);
        return database.query(statement, row -> row.getObject(1, UUID.class)).getFirst();
    }

    public Optional<Job> find(UUID id) {
        return select("id = ?", id).stream().findFirst();
    }

    /// The newest jobs whose numbers are below `before`, of one table and in one state if those are given. Automatic
    /// jobs that wait are left out, since every table has some and most find nothing to do.
    public List<Job> list(@Nullable UUID entryId, Job.@Nullable State state, long before, int limit) {
        return select(
                (entryId == null ? "?::uuid IS NULL" : "entry_id = ?")
                        + " AND state = coalesce(?, state) AND NOT (state = 'QUEUED' AND " + AUTOMATIC
                        + ") AND number < ? ORDER BY number DESC LIMIT ?",
                entryId,
                state == null ? null : state.name(),
                before,
                limit);
    }

    /// A table's jobs of this kind that are waiting or running.
    public List<Job> active(UUID entryId, String kind) {
        return select(ACTIVE + " AND entry_id = ? AND kind = ?", entryId, kind);
    }

    /// Whether a job with this key is waiting or running.
    public boolean isActive(Job.Key key) {
        return !select(ACTIVE + " AND " + KEY, key.entryId(), key.kind(), key.subject())
                .isEmpty();
    }

    public List<Job> failedWithin(Job.Key key, Duration period) {
        return select(
                "state = 'FAILED' AND due > now() - ? * interval '1 millisecond' AND " + KEY,
                period.toMillis(),
                key.entryId(),
                key.kind(),
                key.subject());
    }

    /// A job that is committing stops after that commit, and is done if it has no more to do.
    public void cancel(UUID id) {
        change(Sql.of(CANCEL + "id = ?", id));
    }

    /// Returns whether any job was cancelled.
    public boolean cancel(Job.Key key) {
        return change(Sql.of(CANCEL + KEY, key.entryId(), key.kind(), key.subject()));
    }

    /// Forgets the jobs that ended more than a week ago, and all but a table's last 100 automatic ones of each outcome.
    public void expire() {
        change(Sql.of(EXPIRE));
    }

    /// Takes the job that has been due the longest, which may be one whose lease has run out.
    Optional<Job> claim(boolean automaticToo) {
        return claim(false, automaticToo, true);
    }

    /// The same among the jobs of [Routine#MERGE], which [#claim] leaves out.
    Optional<Job> claimMerge() {
        return claim(true, false, false);
    }

    private Optional<Job> claim(boolean merge, boolean automatic, boolean asked) {
        return database.first(Sql.of(CLAIM, merge, automatic, asked), JobQueue::read);
    }

    /// Returns false when the claim no longer holds.
    ///
    /// @param beginning whether the commit has yet to begin
    boolean renew(Job job, double progress, boolean committing, boolean beginning) {
        if (change(Sql.of(RENEW, progress, committing, job.id(), job.attempt(), committing && !beginning))) {
            return true;
        }
        change(Sql.of(STOP, job.id(), job.attempt()));
        return false;
    }

    void finish(Job job, @Nullable String result) {
        change(
                job.isAutomatic() && result == null
                        ? Sql.of("DELETE FROM job" + HELD, job.id(), job.attempt())
                        : Sql.of(
                                "UPDATE job SET state = 'DONE', progress = 1, error_code = NULL, error = NULL, due = now(),"
                                        + " result = ?::jsonb, spec = " + WITHOUT_SECRET + HELD,
                                result,
                                job.id(),
                                job.attempt()));
    }

    /// Ends an attempt. With a pause, the job stays running and its lease ends then, so it is claimed again.
    void fail(Job job, Job.Failure failure, @Nullable String result, @Nullable Duration pause) {
        change(Sql.of(
                "UPDATE job SET state = ?, error_code = ?, error = ?, committing = false, result = ?::jsonb,"
                        + (pause == null ? " spec = " + WITHOUT_SECRET + "," : "")
                        + " due = now() + ? * interval '1 millisecond'" + HELD,
                (pause == null ? Job.State.FAILED : Job.State.RUNNING).name(),
                failure.code().name(),
                failure.message().replace('\0', ' '),
                result,
                pause == null ? 0 : pause.toMillis(),
                job.id(),
                job.attempt()));
    }

    /// Waits a while for a job to end, and returns it as it then is. Only another replica's jobs need polling.
    public Optional<Job> await(UUID id, Duration longest) {
        long deadline = System.nanoTime() + longest.toNanos();
        while (true) {
            CountDownLatch end = requireNonNull(nextEnd.get());
            Optional<Job> job = find(id);
            long left = deadline - System.nanoTime();
            if (left <= 0 || job.filter(Job::isActive).isEmpty()) {
                return job;
            }
            try {
                var _ = end.await(Math.min(left, POLL.toNanos()), TimeUnit.NANOSECONDS);
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
                return job;
            }
        }
    }

    JobJson json() {
        return json;
    }

    void announceEnd() {
        requireNonNull(nextEnd.getAndSet(new CountDownLatch(1))).countDown();
        wake();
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
        return database.write(statement).known("the job was changed") == Outcome.APPLIED;
    }

    private List<Job> select(String condition, @Nullable Object... arguments) {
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
                row.getString("shown_spec"),
                row.getString("result"),
                row.getTimestamp("created").toInstant(),
                row.getTimestamp("due").toInstant());
    }
}
