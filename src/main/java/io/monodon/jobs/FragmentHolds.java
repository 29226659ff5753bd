package io.monodon.jobs;

import io.monodon.base.Cancellation;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.table.TableFragment;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/// Keeps jobs that overlap, on any replica, from spoiling each other's work on a table. A job notes the fragments that
/// it works on, and then looks for others that have. Commits are right without this, so a hold may lapse with its
/// lease.
@Singleton
public record FragmentHolds(Database database) {
    private static final long POLL_NANOS = 50_000_000;

    private static final String TAKE = """
            INSERT INTO fragment_hold VALUES (?, ?, ?, ?::bigint[], ?) ON CONFLICT (job_id) DO UPDATE SET
            (attempt, branch, fragments, rewrites) = (excluded.attempt, excluded.branch, excluded.fragments, excluded.rewrites)""";

    private static final String OTHERS = """
            SELECT job_id, rewrites, unnest(fragments) FROM fragment_hold AS hold JOIN job ON id = job_id
            WHERE entry_id = ? AND branch = ? AND id <> ? AND state = 'RUNNING' AND job.attempt = hold.attempt AND due > now()""";

    /// One job's hold on one branch, which begins empty.
    public Hold open(Claim claim, Dataset branch, Cancellation cancellation) {
        return new Hold(claim.job(), branch, cancellation);
    }

    private record Held(UUID job, boolean rewrites, long fragment) {}

    public final class Hold implements AutoCloseable {
        private final Job job;
        private final Dataset dataset;
        private final String branch;
        private final Cancellation cancellation;
        private boolean taken;

        private Hold(Job job, Dataset dataset, Cancellation cancellation) {
            this.job = job;
            this.dataset = dataset;
            this.cancellation = cancellation;
            branch = Objects.requireNonNullElse(dataset.files().branch(), "");
        }

        /// Tells the fragments that no other job holds now.
        public Predicate<TableFragment> free() {
            Set<Long> held = others().stream().map(Held::fragment).collect(Collectors.toSet());
            return fragment -> !held.contains(fragment.id());
        }

        /// Waits until the jobs that hold any fragment now have let go.
        public void awaitOthers() {
            Set<Held> first = Set.copyOf(others());
            while (!first.isEmpty() && others().stream().anyMatch(first::contains)) {
                pause();
            }
        }

        /// Takes fragments in order to rewrite them. Returns false if another job has one.
        public boolean tryRewriting(List<TableFragment> fragments) {
            boolean ours = tryTaking(fragments, true);
            if (!ours) {
                // Two jobs that each waited for the other would wait for ever.
                close();
            }
            return ours;
        }

        /// Takes all of the branch's fragments in order to read them. Returns false if another job is rewriting one.
        public boolean tryReading() {
            return tryReading(_ -> true);
        }

        private boolean tryReading(Predicate<TableFragment> wanted) {
            return tryTaking(
                    dataset.latest().fragments().stream().filter(wanted).toList(), false);
        }

        /// As [#tryReading], but waits. No new rewrite of the fragments begins meanwhile.
        public void awaitReading() {
            awaitReading(_ -> true);
        }

        public void awaitReading(Predicate<TableFragment> wanted) {
            while (!tryReading(wanted)) {
                pause();
            }
        }

        private boolean tryTaking(List<TableFragment> fragments, boolean rewrites) {
            if (fragments.isEmpty()) {
                return true;
            }
            Set<Long> ids = fragments.stream().map(TableFragment::id).collect(Collectors.toSet());
            String array = ids.stream().map(String::valueOf).collect(Collectors.joining(",", "{", "}"));
            taken = true;
            var _ = database.write(Sql.of(TAKE, job.id(), job.attempt(), branch, array, rewrites));
            return others().stream().noneMatch(held -> (rewrites || held.rewrites) && ids.contains(held.fragment));
        }

        private List<Held> others() {
            return database.query(
                    Sql.of(OTHERS, job.entryId(), branch, job.id()),
                    row -> new Held(row.getObject(1, UUID.class), row.getBoolean(2), row.getLong(3)));
        }

        private void pause() {
            cancellation.checkNow();
            LockSupport.parkNanos(POLL_NANOS);
        }

        @Override
        public void close() {
            if (taken) {
                var _ = database.write(
                        Sql.of("DELETE FROM fragment_hold WHERE job_id = ? AND attempt = ?", job.id(), job.attempt()));
            }
        }
    }
}
