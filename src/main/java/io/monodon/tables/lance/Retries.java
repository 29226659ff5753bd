package io.monodon.tables.lance;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.Versions;
import jakarta.inject.Singleton;
import java.util.UUID;

/// Makes an update that is sent again under the same request id apply once, on whichever replicas the copies land.
@Singleton
public final class Retries {
    /// Clients give up long before a request is forgotten.
    private static final String REMEMBER = """
            WITH forgotten AS (
                DELETE FROM recent_request WHERE id IN (
                    SELECT id FROM recent_request WHERE arrived_at < now() - interval '1 hour' AND id <> ?
                    LIMIT 10 FOR UPDATE SKIP LOCKED))
            INSERT INTO recent_request (id, version) VALUES (?, ?)
            ON CONFLICT (id) DO UPDATE SET version = least(recent_request.version, excluded.version) RETURNING version""";

    private final Database database;

    Retries(Database database) {
        this.database = database;
    }

    /// The table's dataset, on which a change that `request` has made already is not made again.
    ///
    /// @param request the request's id together with its content
    public Dataset once(OpenTable table, String request) {
        Dataset dataset = table.dataset();
        UUID id = UUID.nameUUIDFromBytes((dataset.files().store().location() + "\n" + request).getBytes(UTF_8));
        long since = database.query(Sql.of(REMEMBER, id, id, dataset.latest().version()), row -> row.getLong(1))
                .getFirst();
        return dataset.once(id, since);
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
