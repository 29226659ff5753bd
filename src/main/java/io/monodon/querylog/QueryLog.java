package io.monodon.querylog;

import static java.util.Objects.requireNonNull;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.QueryLogRows;
import io.monodon.model.Caller;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/// Adds queries up in memory by their shape, for [#flush] to write. A query runs no statement for it.
public final class QueryLog {
    private static final long MOST_ROWS = 100_000;

    /// Of one caller between two flushes. Any more are added up without their text and tables.
    private static final int MOST_SHAPES = 200;

    private final QueryLogRows stored;
    private final Duration retention;
    private final Map<String, Map<QueryLogRows.Shape, QueryLogRows.Row>> byCaller = new ConcurrentHashMap<>();
    private final Lock flushing = new ReentrantLock();

    /// @param retention zero to log nothing
    public QueryLog(QueryLogRows stored, Duration retention) {
        this.stored = stored;
        this.retention = retention;
    }

    /// Runs a query, and logs it however it ends.
    ///
    /// @param api `lance`, `search` or `sql`
    public <T> T record(Caller caller, String api, Function<QueryRun, T> query) {
        var run = new QueryRun(caller, api);
        ErrorCode failure = ErrorCode.INTERNAL;
        try {
            T result = query.apply(run);
            failure = null;
            return result;
        } catch (MonodonException e) {
            failure = e.code();
            throw e;
        } finally {
            if (!retention.isZero()) {
                QueryLogRows.Totals totals = run.totals();
                run.shape(failure).ifPresent(shape -> add(shape, run, totals));
            }
        }
    }

    private void add(QueryLogRows.Shape shape, QueryRun run, QueryLogRows.Totals totals) {
        byCaller.compute(shape.caller(), (caller, known) -> {
            Map<QueryLogRows.Shape, QueryLogRows.Row> rows = known == null ? new HashMap<>() : known;
            QueryLogRows.Shape key = rows.size() < MOST_SHAPES || rows.containsKey(shape)
                    ? shape
                    : new QueryLogRows.Shape(
                            caller, shape.api(), shape.kind(), List.of(), List.of(), "", shape.outcome());
            rows.compute(
                    key,
                    (_, row) -> row == null
                            ? new QueryLogRows.Row(key, key.text().isEmpty() ? List.of() : run.indexes(), totals)
                            : new QueryLogRows.Row(
                                    key, row.indexes(), row.totals().plus(totals)));
            return rows;
        });
    }

    /// What the database does not take is lost.
    public void flush() {
        flushing.lock();
        try {
            var rows = new ArrayList<QueryLogRows.Row>();
            byCaller.keySet()
                    .forEach(caller ->
                            rows.addAll(requireNonNull(byCaller.remove(caller)).values()));
            if (!rows.isEmpty()) {
                stored.add(rows);
            }
        } finally {
            flushing.unlock();
        }
    }

    public void expire() {
        stored.trim(retention, retention.isZero() ? 0 : MOST_ROWS);
    }
}
