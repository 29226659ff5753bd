package io.monodon.tables.lance;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.access.Permit;
import io.monodon.jobs.Job;
import io.monodon.jobs.JobQueue;
import io.monodon.lance.dataset.IndexCatchUp;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.table.Snapshot;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Objects;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/// The spec of a job on a table's indexes.
///
/// @param branch null for main
/// @param request the index to build; null when the job brings all indexes up to date
/// @param everyRow as for [IndexCatchUp#run]; left out when false, so that a later commit does not take it back
public record IndexJob(
        @Nullable String branch,
        @Nullable IndexRequest request,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean everyRow) {
    public static final String CREATE = "create_index";
    public static final String CATCH_UP = "update_indexes";

    private static final Logger LOG = Logger.getLogger(IndexJob.class);
    private static final ObjectMapper JSON = new ObjectMapper();
    /// A burst of writes is indexed by one job.
    private static final Duration CATCH_UP_DELAY = Duration.ofSeconds(1);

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

    /// Asks for a catch-up if this version needs one and the table is ours to maintain. It never fails, because it
    /// follows a commit that has applied.
    static void suggestCatchUp(JobQueue jobs, Permit permit, Snapshot snapshot, boolean everyRow) {
        try {
            if (!permit.entry().adopted() && IndexCatchUp.isDue(snapshot, everyRow)) {
                String branch = snapshot.files().branch();
                var key = new Job.Key(permit.entry().id(), CATCH_UP, Objects.requireNonNullElse(branch, ""));
                jobs.suggest(key, new IndexJob(branch, null, everyRow).toJson(), permit.caller(), CATCH_UP_DELAY);
            }
        } catch (RuntimeException e) {
            LOG.warnf("The indexes of %s will lack new rows until its next commit: %s", permit.name(), e);
        }
    }
}
