package io.monodon.jobs;

import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.model.RowFailure;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// The rows that jobs could not compute, for as long as those jobs are remembered.
@Singleton
public record JobErrors(Database database) {
    private static final String RECORD = """
            INSERT INTO row_error (job_id, column_name, version, fragment_id, row_offset, message)
            SELECT ?, * FROM unnest(?::text[], ?::bigint[], ?::bigint[], ?::integer[], ?::text[])""";

    private static final String LIST = """
            SELECT job_id, column_name, version, fragment_id, row_offset, message, row_error.created
            FROM row_error JOIN job ON job.id = job_id
            WHERE entry_id = ? AND job_id::text = coalesce(?, job_id::text) AND column_name = coalesce(?, column_name)
            ORDER BY number DESC, column_name, fragment_id, row_offset LIMIT ?""";
    private static final String FORGET = """
            WITH gone AS (DELETE FROM row_error USING job WHERE job.id = job_id AND entry_id = ?)
            UPDATE job SET error = CASE WHEN error IS NOT NULL THEN 'The cause was removed by an erasure' END,
                result = CASE kind WHEN 'merge' THEN jsonb_set(result, '{conflicts}', '[]') ELSE result END
            WHERE entry_id = ? AND (error IS NOT NULL OR kind = 'merge') AND kind <> 'erase'""";

    /// For a view, the place is in its source. An Iceberg source's data file is named in the message.
    ///
    /// @param column empty for a view's filter
    public record RowError(
            UUID job, String column, long version, long fragmentId, int rowOffset, String message, Instant created) {}

    public void record(UUID job, List<RowFailure> rows) {
        if (!rows.isEmpty()) {
            var _ = database.write(Sql.of(
                    RECORD,
                    job,
                    rows.stream().map(row -> storable(row.column())).toArray(String[]::new),
                    rows.stream().mapToLong(RowFailure::version).toArray(),
                    rows.stream().mapToLong(RowFailure::fragmentId).toArray(),
                    rows.stream().mapToInt(RowFailure::offset).toArray(),
                    rows.stream().map(row -> storable(row.message())).toArray(String[]::new)));
        }
    }

    private static String storable(String text) {
        return text.replace('\0', ' ');
    }

    /// Those of a table, the newest job's first. `job` and `column` narrow them unless null.
    public List<RowError> list(UUID table, @Nullable String job, @Nullable String column, int limit) {
        return database.query(
                Sql.of(LIST, table, job, column, limit),
                row -> new RowError(
                        row.getObject(1, UUID.class),
                        row.getString(2),
                        row.getLong(3),
                        row.getLong(4),
                        row.getInt(5),
                        row.getString(6),
                        Database.instant(row, 7)));
    }

    /// Removes what a table's jobs have recorded that can quote a value: their rows' errors, their own, and conflicts.
    public void forget(UUID table) {
        database.write(Sql.of(FORGET, table, table)).known("the jobs' errors were removed");
    }
}
