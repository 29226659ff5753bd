package io.monodon.tables.lance;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.access.Permit;
import io.monodon.jobs.Job;
import io.monodon.jobs.JobQueue;
import io.monodon.jobs.Routine;
import io.monodon.lance.dataset.compaction.CompactionPlan;
import io.monodon.lance.dataset.compaction.SizeTiers;
import io.monodon.lance.dataset.indexing.IndexCatchUp;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.table.Snapshot;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/// The spec of a job that builds an index.
///
/// @param branch null for main
public record IndexJob(@Nullable String branch, IndexRequest request) {
    public static final String CREATE = "create_index";

    private static final Logger LOG = Logger.getLogger(IndexJob.class);
    private static final ObjectMapper JSON = new ObjectMapper();

    /// A burst of writes is indexed by one job.
    private static final Duration CATCH_UP_DELAY = Duration.ofSeconds(1);
    /// Small fragments take many commits to gather, so only one in so many pays for saying so.
    private static final int MERGE_CHECK_VERSIONS = 8;

    public static IndexJob of(Job job) {
        try {
            return JSON.readValue(job.spec(), IndexJob.class);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    String toJson() {
        return JSON.valueToTree(this).toString();
    }

    /// A branch's name holds no colon.
    static Job.Key creating(OpenTable table, String index) {
        String branch = Objects.requireNonNullElse(table.dataset().files().branch(), "");
        return new Job.Key(table.permit().entry().id(), CREATE, branch + ":" + index);
    }

    /// Brings the table's maintenance forward if this version has rows to index or a manifest to shrink. It never
    /// fails, because it follows a commit that has applied.
    ///
    /// @param everyRow as for [IndexCatchUp#run]; left out when false, so that a later commit does not take it back
    static void suggestCatchUp(JobQueue jobs, Permit permit, Snapshot snapshot, boolean everyRow) {
        try {
            UUID table = permit.entry().id();
            boolean checks = snapshot.version() % MERGE_CHECK_VERSIONS == 0;
            if (checks && SizeTiers.isUrgent(snapshot)) {
                jobs.suggest(Routine.MERGE.key(table), Routine.MERGE.spec(), Duration.ZERO);
            }
            if (CompactionPlan.hasScatteredIds(snapshot) || IndexCatchUp.isDue(snapshot, everyRow)) {
                String spec = everyRow ? "{\"routine\": \"optimize\", \"every_row\": true}" : Routine.OPTIMIZE.spec();
                jobs.suggest(Routine.OPTIMIZE.key(table), spec, CATCH_UP_DELAY);
            }
        } catch (RuntimeException e) {
            LOG.warnf("The maintenance of %s will be late: %s", permit.name(), e);
        }
    }
}
