package io.monodon.catalog;

import io.monodon.access.Permit;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.jobs.Activity;
import io.monodon.jobs.JobQueue;
import io.monodon.jobs.Routine;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/// The files that no version of a table needed at some time. They are noted in the database and deleted once all work
/// from before then has ended, so a job that cannot wait any longer leaves them to a later one.
@Singleton
public record FreedFiles(Database database, Activity activity, JobQueue queue) {
    private static final Duration NEXT_TRY = Duration.ofMinutes(1);
    private static final String NOTE = """
            INSERT INTO condemned_file SELECT ?, unnest(?::text[]), CASE WHEN ? THEN now() END
            ON CONFLICT (entry_id, path) DO UPDATE SET since = excluded.since WHERE ? OR condemned_file.since IS NULL""";
    private static final String RIPE = " FROM condemned_file WHERE entry_id = ? AND since < ?";
    private static final String WAITING = "SELECT FROM condemned_file WHERE entry_id = ? AND since IS NOT NULL LIMIT 1";

    /// Notes files that a version needed until now.
    public void addFreed(Permit table, Set<String> paths) {
        note(table, paths, true, true);
    }

    /// An orphan that waits already keeps its place, or a busy server would never get to it.
    public void addOrphans(Permit table, Set<String> paths) {
        note(table, paths, true, false);
    }

    /// Notes files that only clones need. They do not ripen until they are noted again.
    public void addLent(Permit table, Set<String> paths) {
        note(table, paths, false, true);
    }

    private void note(Permit table, Set<String> paths, boolean free, boolean anew) {
        Sql statement = Sql.of(NOTE, table.entry().id(), paths.toArray(String[]::new), free, anew);
        if (!paths.isEmpty()) {
            database.write(statement).known("the freed files were noted");
        }
    }

    public Set<String> all(Permit table) {
        Sql paths = Sql.of(
                "SELECT path FROM condemned_file WHERE entry_id = ?",
                table.entry().id());
        return Set.copyOf(database.query(paths, row -> row.getString(1)));
    }

    /// Hands over the files that no work can still be using, and asks for another job if that leaves any.
    public void sweep(Permit permit, Consumer<List<String>> delete) {
        UUID table = permit.entry().id();
        OffsetDateTime horizon = activity.horizon().atOffset(ZoneOffset.UTC);
        List<String> ripe = database.query(Sql.of("SELECT path" + RIPE, table, horizon), row -> row.getString(1));
        if (!ripe.isEmpty()) {
            delete.accept(ripe);
            var _ = database.write(Sql.of("DELETE" + RIPE, table, horizon));
        }
        if (!database.query(Sql.of(WAITING, table), _ -> true).isEmpty()) {
            queue.suggest(Routine.SWEEP.key(table), Routine.SWEEP.spec(), NEXT_TRY);
        }
    }
}
