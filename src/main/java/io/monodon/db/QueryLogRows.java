package io.monodon.db;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/// The table of the query log.
@Singleton
public record QueryLogRows(Database database) {
    private static final ObjectMapper JSON =
            new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);

    /// Rows are locked in one order, so that two replicas never wait for each other.
    private static final String ADD = """
            INSERT INTO query_log AS known
            SELECT date_trunc('minute', now()), md5(shape::text)::uuid, caller, api, kind, table_ids, tables, text, outcome,
                indexes, now(), count, nanos, most_nanos, rows, bytes
            FROM jsonb_to_recordset(?::jsonb) added (
                    shape jsonb, indexes jsonb, count bigint, nanos bigint, most_nanos bigint, rows bigint, bytes bigint),
                jsonb_to_record(shape) shaped (
                    caller text, api text, kind text, table_ids uuid[], tables text[], text text, outcome text)
            ORDER BY 2
            ON CONFLICT (minute, key) DO UPDATE SET
                last = now(), count = known.count + excluded.count, nanos = known.nanos + excluded.nanos,
                most_nanos = greatest(known.most_nanos, excluded.most_nanos), rows = known.rows + excluded.rows,
                bytes = known.bytes + excluded.bytes
            RETURNING set_config('synchronous_commit', 'off', true)""";

    private static final String FIND = """
            WITH scope AS MATERIALIZED (SELECT id FROM subtree(?::uuid) id),
            totals AS (
                SELECT key, max(minute) AS minute, max(last) AS last, sum(count) AS count, sum(nanos) AS nanos,
                    max(most_nanos) AS most_nanos, sum(rows) AS rows, sum(bytes) AS bytes
                FROM query_log
                WHERE minute >= date_trunc('minute', ?::timestamptz) AND caller = coalesce(?, caller) AND (?::uuid IS NULL OR (
                    SELECT CASE WHEN ? THEN bool_or(inside) ELSE bool_and(inside) END
                    FROM (SELECT read IN (TABLE scope) AS inside FROM unnest(table_ids) read) each))
                GROUP BY key ORDER BY MEASURE DESC, key LIMIT ?)
            SELECT caller, api, kind, tables, text, outcome, indexes,
                totals.last, totals.count, totals.nanos, totals.most_nanos, totals.rows, totals.bytes
            FROM totals JOIN query_log USING (minute, key) ORDER BY totals.MEASURE DESC, key""";

    private static final String TRIM = """
            DELETE FROM query_log WHERE minute <= greatest(
                now() - ? * interval '1 second' - interval '1 minute',
                (SELECT minute FROM query_log ORDER BY minute DESC OFFSET ? LIMIT 1))""";

    /// What the queries of one row have in common.
    public record Shape(
            String caller,
            String api,
            String kind,
            List<UUID> tableIds,
            List<String> tables,
            String text,
            String outcome) {}

    /// An index that a query can use.
    ///
    /// @param metric for a vector index, if the query names one
    public record Usable(
            UUID table,
            List<String> column,
            String kind,
            @Nullable String metric) {}

    public record Totals(long count, long nanos, long mostNanos, long rows, long bytes) {
        public Totals plus(Totals more) {
            return new Totals(
                    count + more.count,
                    nanos + more.nanos,
                    Math.max(mostNanos, more.mostNanos),
                    rows + more.rows,
                    bytes + more.bytes);
        }
    }

    public record Row(
            Shape shape,
            List<Usable> indexes,
            @JsonUnwrapped Totals totals) {}

    public record Found(Row row, Instant last) {}

    public enum Order {
        LATEST("last"),
        SLOWEST("most_nanos"),
        COSTLIEST("nanos"),
        LARGEST("bytes");

        private final String column;

        Order(String column) {
            this.column = column;
        }
    }

    /// @param scope the entry at or below which the tables lie; null for every query
    /// @param partly whether it is enough that one of a query's tables lies there
    public record Filter(
            @Nullable UUID scope, boolean partly, @Nullable String caller, Instant since) {}

    public void add(List<Row> rows) {
        database.write(Sql.of(ADD, JSON.valueToTree(rows).toString())).known("the queries were logged");
    }

    public List<Found> find(Filter filter, Order order, int limit) {
        Sql find = Sql.of(
                FIND.replace("MEASURE", order.column),
                filter.scope,
                filter.since.atOffset(ZoneOffset.UTC),
                filter.caller,
                filter.scope,
                filter.partly,
                limit);
        return database.query(find, row -> {
            var shape = new Shape(
                    row.getString(1),
                    row.getString(2),
                    row.getString(3),
                    List.of(),
                    Database.texts(row, 4),
                    row.getString(5),
                    row.getString(6));
            String indexes = row.getString(7);
            var totals = new Totals(row.getLong(9), row.getLong(10), row.getLong(11), row.getLong(12), row.getLong(13));
            return new Found(
                    new Row(shape, List.of(Uncheck.get(() -> JSON.readValue(indexes, Usable[].class))), totals),
                    Database.instant(row, 8));
        });
    }

    /// Deletes the oldest minutes, until none is past `retention` and at most so many rows are left.
    public void trim(Duration retention, long mostRows) {
        var _ = database.write(Sql.of(TRIM, retention.toSeconds(), mostRows));
    }
}
