package io.monodon.maintenance;

import io.monodon.access.Permit;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.table.Versions;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.UUID;

/// The catalog's rows about single versions of a Lance table, which go when those versions have.
@Singleton
final class VersionRecords {
    /// A step of lineage speaks of the versions up to the next step. The last one from each source always stays.
    private static final String STEPS = """
            DELETE FROM lineage WHERE number IN (
                SELECT number FROM (
                    SELECT number, version, created, lead(version) OVER (PARTITION BY source_id ORDER BY number) AS next
                    FROM lineage WHERE entry_id = ?) step
                WHERE created < now() - interval '7 days' AND next <= greatest(?, version)
                AND NOT EXISTS (SELECT FROM unnest(?::bigint[]) kept WHERE kept >= version AND kept < next))""";

    private static final String NOTES =
            "DELETE FROM transaction_note WHERE entry_id = ? AND version < ? AND version <> ALL (?::bigint[])";

    private final Database database;

    VersionRecords(Database database) {
        this.database = database;
    }

    void forgetExpired(Permit table, Dataset main) {
        List<Long> kept =
                main.versions().list().stream().map(Versions.Entry::version).toList();
        if (kept.isEmpty()) {
            return;
        }
        // The newest versions have no gaps, so their first stands for them all.
        int first = kept.size() - 1;
        while (first > 0 && kept.get(first - 1) == kept.get(first) - 1) {
            first--;
        }
        UUID id = table.entry().id();
        Long[] earlier = kept.subList(0, first).toArray(Long[]::new);
        for (String statement : List.of(STEPS, NOTES)) {
            var _ = database.write(Sql.of(statement, id, kept.get(first), earlier));
        }
    }
}
