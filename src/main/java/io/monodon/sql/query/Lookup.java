package io.monodon.sql.query;

import io.monodon.access.Permit;
import io.monodon.lance.query.Query;
import io.monodon.sql.pool.Source;
import io.monodon.tables.read.LanceSnapshot;
import io.monodon.tables.read.TableSnapshot;
import java.util.Optional;
import java.util.UUID;

/// What a statement has asked of one table, for the query log.
public record Lookup(UUID table, TableSnapshot snapshot, Query query) {
    /// Empty for a source that is no Lance table. A filter is known only once the statement has run.
    static Optional<Lookup> of(TableUse use, Source source) {
        if (!(use.relation instanceof Relations.Stored(Permit permit) && use.snapshot instanceof LanceSnapshot table)) {
            return Optional.empty();
        }
        Query query = switch (source) {
            case SearchSource found -> found.search();
            case TableSource rows -> rows.asked();
            default -> null;
        };
        return Optional.ofNullable(query).map(asked -> new Lookup(permit.entry().id(), table, asked));
    }
}
