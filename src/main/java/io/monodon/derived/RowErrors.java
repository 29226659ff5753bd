package io.monodon.derived;

import io.monodon.access.Gatekeeper;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.derive.column.RowFailures;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// The rows that a table's jobs could not compute, for as long as those jobs are remembered.
@Singleton
public final class RowErrors {
    private static final String RECORD = """
            INSERT INTO row_error (job_id, column_name, version, fragment_id, row_offset, message)
            SELECT ?, * FROM unnest(?::text[], ?::bigint[], ?::bigint[], ?::integer[], ?::text[])""";

    private static final String LIST = """
            SELECT job_id, column_name, version, fragment_id, row_offset, message, row_error.created
            FROM row_error JOIN job ON job.id = job_id
            WHERE entry_id = ? AND job_id::text = coalesce(?, job_id::text) AND column_name = coalesce(?, column_name)
            ORDER BY number DESC, column_name, fragment_id, row_offset LIMIT ?""";

    /// For a view, the place is in its source. An Iceberg source's data file is named in the message.
    ///
    /// @param column empty for a view's filter
    public record RowError(
            UUID job, String column, long version, long fragmentId, int rowOffset, String message, Instant created) {}

    private final Database database;
    private final Gatekeeper gatekeeper;
    private final ViewDefinitions views;
    private final JobSupport support;

    RowErrors(Database database, Gatekeeper gatekeeper, ViewDefinitions views, JobSupport support) {
        this.database = database;
        this.gatekeeper = gatekeeper;
        this.views = views;
        this.support = support;
    }

    void record(UUID job, List<RowFailures.Failure> rows) {
        if (!rows.isEmpty()) {
            var _ = database.write(Sql.of(
                    RECORD,
                    job,
                    rows.stream().map(row -> storable(row.column())).toArray(String[]::new),
                    rows.stream().mapToLong(RowFailures.Failure::version).toArray(),
                    rows.stream().mapToLong(RowFailures.Failure::fragmentId).toArray(),
                    rows.stream().mapToInt(RowFailures.Failure::offset).toArray(),
                    rows.stream().map(row -> storable(row.message())).toArray(String[]::new)));
        }
    }

    private static String storable(String text) {
        return text.replace('\0', ' ');
    }

    /// The newest job's first. A message may quote a value, so this needs `read`, also on a view's source.
    public List<RowError> list(Caller caller, Name table, @Nullable String job, @Nullable String column, int limit) {
        UUID id = gatekeeper
                .admit(caller, Action.READ, table)
                .entry(Kind.LANCE_TABLE)
                .id();
        views.find(id).ifPresent(view -> support.admitSource(caller, view.source()));
        return database.query(
                Sql.of(LIST, id, job, column, limit),
                row -> new RowError(
                        row.getObject(1, UUID.class),
                        row.getString(2),
                        row.getLong(3),
                        row.getLong(4),
                        row.getInt(5),
                        row.getString(6),
                        Database.instant(row, 7)));
    }
}
