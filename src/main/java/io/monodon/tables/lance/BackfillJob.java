package io.monodon.tables.lance;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.access.Permit;
import io.monodon.jobs.Job;
import io.monodon.jobs.JobQueue;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.Snapshot;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/// Asks for the job that fills the computed columns of a branch.
public final class BackfillJob {
    public static final String KIND = "backfill";

    /// A burst of writes is filled by one job.
    public static final Duration DELAY = Duration.ofMillis(500);

    private static final Logger LOG = Logger.getLogger(BackfillJob.class);

    private BackfillJob() {}

    public static Job.Key key(UUID table, @Nullable String branch) {
        return new Job.Key(table, KIND, Objects.requireNonNullElse(branch, ""));
    }

    public static ObjectNode spec(@Nullable String branch) {
        return JsonNodeFactory.instance.objectNode().put("branch", branch);
    }

    /// The database asks too, but only for main, and only once a job has seen the table. This never fails, because it
    /// follows a commit that has applied.
    static void suggest(JobQueue jobs, Permit permit, Snapshot snapshot) {
        String branch = snapshot.files().branch();
        try {
            if (!ComputedColumn.of(snapshot.schema()).isEmpty()) {
                jobs.suggest(key(permit.entry().id(), branch), spec(branch).toString(), DELAY);
            }
        } catch (RuntimeException e) {
            LOG.warnf("The computed columns of %s will be late: %s", permit.name(), e);
        }
    }
}
