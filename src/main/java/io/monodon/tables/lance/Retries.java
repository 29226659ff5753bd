package io.monodon.tables.lance;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.db.KeyedRequests;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.Versions;
import jakarta.inject.Singleton;
import java.util.UUID;

/// Makes an update that is sent again under the same request id apply once, on whichever replicas the copies land.
@Singleton
public record Retries(KeyedRequests requests) {
    /// The table's dataset, on which a change that `request` has made already is not made again.
    ///
    /// @param request the request's id together with its content
    public Dataset once(OpenTable table, String request) {
        Dataset dataset = table.dataset();
        UUID id = UUID.nameUUIDFromBytes((dataset.files().store().location() + "\n" + request).getBytes(UTF_8));
        return dataset.once(id, requests.firstVersion(id, dataset.latest().version()));
    }

    /// What the update that made a version would have answered. An update moves its rows to new fragments.
    public static long rowsUpdatedBy(Snapshot made) {
        return new Versions(made.files())
                .transaction(made.manifest()).stream()
                        .flatMap(transaction -> transaction.getUpdate().getAddedList().stream())
                        .mapToLong(Fragment::getPhysicalRows)
                        .sum();
    }
}
