package io.monodon.api.lance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.jobs.Job;
import io.monodon.jobs.Routine;
import io.monodon.model.Body;
import java.time.Duration;
import org.apache.commons.io.function.Uncheck;

/// Adds to the result of a maintenance job the fields that the SDK reads after `OPTIMIZE` or `VACUUM`.
final class UpkeepResults {
    private UpkeepResults() {}

    static String forSdk(Job job, String result) {
        if (!job.kind().equals(Routine.KIND) || job.state() != Job.State.DONE) {
            return result;
        }
        var report = (ObjectNode) Uncheck.get(() -> Body.JSON.readTree(result));
        JsonNode age = Uncheck.get(() -> Body.JSON.readTree(job.shownSpec())).at("/policy/keep_for");
        String step =
                report.path("steps").size() == 1 ? report.at("/steps/0/step").asText() : "";
        JsonNode counts = report.at("/steps/0/counts");
        if (step.equals("compact")) {
            long merged = counts.path("rows_merged").asLong();
            long left = counts.path("rows_left").asLong();
            report.put("partial_commit", merged > 0 && left > 0)
                    .put("rows_succeeded", merged)
                    .put("rows_failed", left)
                    .put("completion_percentage", left == 0 ? 100 : 100.0 * merged / (merged + left))
                    .put("fragments_added", counts.path("fragments_added").asLong())
                    .put("fragments_removed", counts.path("fragments_removed").asLong());
        } else if (step.equals("expire_versions") && age.isTextual()) {
            boolean complete = !counts.has("files_waiting") && job.attempt() <= 1;
            report.put("format_version", 1)
                    .put("min_age_seconds", Duration.parse(age.textValue()).toSeconds())
                    .put("statistics_complete", complete);
            if (complete) {
                report.put("old_versions", counts.path("versions").asLong())
                        .put("bytes_removed", counts.path("bytes").asLong());
            }
        }
        return report.toString();
    }
}
