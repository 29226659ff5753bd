package io.monodon.api.admin;

import io.monodon.access.CurrentCaller;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.base.ErrorCode;
import io.monodon.base.MemoryBudget;
import io.monodon.http.ReplyStream;
import io.monodon.http.Requests;
import io.monodon.lance.query.Epoch;
import io.monodon.lance.schema.Json;
import io.monodon.model.Action;
import io.monodon.model.Name;
import io.monodon.tables.lance.Pin;
import io.monodon.tables.read.LanceSnapshot;
import io.monodon.tables.read.TableReads;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Objects;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/// Streams a version of a Lance table in a seeded shuffle, for training.
@Path("/api/v1/tables/{id}/epoch")
@RunOnVirtualThread
public final class EpochResource {
    private static final int BATCH_SIZE = 256;

    private final CurrentCaller caller;
    private final TableReads reads;
    private final MemoryBudget budget;

    EpochResource(CurrentCaller caller, TableReads reads, MemoryBudget budget) {
        this.caller = caller;
        this.reads = reads;
        this.budget = budget;
    }

    public record Request(
            @Nullable Long version,
            @Nullable String tag,
            @Nullable String branch,
            @Nullable List<String> columns,
            @Nullable String filter,
            long seed,
            long epoch,
            int rank,
            @Nullable Integer worldSize,
            @Nullable Integer batchSize,
            long startBatch,
            @Nullable Integer bufferRows,
            boolean dropRemainder) {
        /// Ranks, and a run that resumes, must see the same rows, so the latest version will not do.
        Pin pin() {
            if (version == null && tag == null) {
                throw ErrorCode.INVALID_INPUT.error("Give either 'version' or 'tag', which may be a release's name");
            }
            return Pin.of(version, tag);
        }

        Epoch toEpoch() {
            return new Epoch(
                    seed,
                    epoch,
                    rank,
                    Objects.requireNonNullElse(worldSize, 1),
                    Objects.requireNonNullElse(batchSize, BATCH_SIZE),
                    startBatch,
                    bufferRows,
                    dropRemainder);
        }
    }

    @POST
    public Response stream(@RestPath Name id, @Nullable Request body, RoutingContext request) {
        Request asked = AdminJson.given(body);
        LanceSnapshot snapshot = reads.openLance(caller.admitUnderRules(Action.READ, id), asked.branch(), asked.pin());
        return budget.run(caller.get().name(), Requests.cancellation(request), execution -> {
            var shuffled = snapshot.shuffle(asked.columns(), asked.filter(), asked.toEpoch(), execution);
            request.response()
                    .putHeader("x-monodon-version", Long.toString(snapshot.version()))
                    .putHeader("x-monodon-batches", Long.toString(shuffled.batchCount()));
            try (BatchStream rows = Json.asText(shuffled, execution.allocator())) {
                return ReplyStream.send(request, 200, Ipc.STREAM_TYPE, output -> Ipc.writeStream(rows, output));
            }
        });
    }
}
