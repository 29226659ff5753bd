package io.monodon.derived;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.jobs.Job;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import jakarta.inject.Singleton;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// What the handlers of this package's jobs share.
@Singleton
final class JobSupport {
    private final Gatekeeper gatekeeper;
    private final ObjectMapper json;

    JobSupport(Gatekeeper gatekeeper, ObjectMapper json) {
        this.gatekeeper = gatekeeper;
        this.json = json;
    }

    /// Admits a job's caller to writing its table, unless that has been dropped and the job was unasked.
    Optional<Permit> admit(Job job) {
        Optional<Permit> permit = gatekeeper.admit(job.caller(), Action.WRITE, job.entryId());
        if (permit.isEmpty() && !job.isAutomatic()) {
            throw ErrorCode.TABLE_NOT_FOUND.error("The table has been dropped");
        }
        return permit;
    }

    Permit admitSource(Caller caller, @Nullable UUID source) {
        return Optional.ofNullable(source)
                .flatMap(id -> gatekeeper.admit(caller, Action.READ, id))
                .orElseThrow(() -> ErrorCode.INVALID_STATE.error("The source table has been dropped"));
    }

    <T> T spec(Job job, Class<T> type) {
        try {
            return json.readValue(job.spec(), type);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    String write(Object value) {
        return json.valueToTree(value).toString();
    }
}
