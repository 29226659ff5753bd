package io.monodon.querylog;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.ErrorCode;
import io.monodon.db.QueryLogRows;
import io.monodon.lance.query.Query;
import io.monodon.model.AuditTrail;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.sql.query.Session;
import io.monodon.sql.text.Tokens;
import io.monodon.tables.read.TableSnapshot;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One query while it runs. It is logged only if it has been described.
public final class QueryRun {
    /// After any other failure, a word may be a value whose quotes were forgotten.
    private static final Set<ErrorCode> WELL_FORMED = Set.of(
            ErrorCode.TIMED_OUT,
            ErrorCode.CANCELLED,
            ErrorCode.LIMIT_EXCEEDED,
            ErrorCode.OVERLOADED,
            ErrorCode.CONFLICT);

    private static final UUID FREE_NAME = new UUID(0, 0);
    private static final int MOST_NAMES = 8;

    private final long start = System.nanoTime();
    private final Caller caller;
    private final String api;
    private @Nullable String kind;
    private Supplier<String> text = () -> "";
    private Supplier<List<QueryLogRows.Usable>> indexes = List::of;
    private long rows;
    private long bytes;

    QueryRun(Caller caller, String api) {
        this.caller = caller;
        this.api = api;
    }

    /// Says that it reads the table to which the request was admitted.
    public void describe(TableSnapshot table, Query query) {
        String searched = query.nearest() == null ? "text" : query.text() == null ? "vector" : "hybrid";
        String plain = query.filter() == null ? "scan" : "filter";
        describe(query.nearest() == null && query.text() == null ? plain : searched, table, query);
    }

    public void describeCount(TableSnapshot table, @Nullable String filter) {
        describe("count", table, Query.builder().filter(filter).build());
    }

    private void describe(String kind, TableSnapshot table, Query query) {
        this.kind = kind;
        text = () -> QueryText.of(
                query,
                kind.equals("count"),
                name -> table.schema().getFields().stream()
                        .anyMatch(field -> field.getName().equals(name)));
        // An administrator who looks in another subject's place was not admitted to the table.
        indexes = () -> tables().isEmpty() ? List.of() : UsableIndexes.of(idOf(tables().getFirst()), table, query);
    }

    public void describe(Tokens statement, boolean writes, Session session) {
        kind = writes ? "write" : "select";
        text = () -> QueryText.of(statement);
        indexes = () -> session.lookups().stream()
                .flatMap(lookup -> UsableIndexes.of(lookup.table(), lookup.snapshot(), lookup.query()).stream())
                .distinct()
                .limit(MOST_NAMES)
                .toList();
    }

    /// The same batches, whose rows and bytes are counted as they are pulled.
    public BatchStream count(BatchStream result) {
        Supplier<@Nullable Batch> next = () -> {
            Batch batch = result.next();
            if (batch != null) {
                rows += batch.rowCount();
                bytes += batch.byteSize();
            }
            return batch;
        };
        return Batches.stream(result.schema(), next, result::close);
    }

    /// For a write, the rows that it changed.
    public void count(long changed) {
        rows += changed;
    }

    private List<AuditTrail.Step> tables() {
        AuditTrail trail = caller.trail();
        return trail == null
                ? List.of()
                : trail.admitted().stream()
                        .filter(step -> step.entry() == null || step.entry().kind() != Kind.NAMESPACE)
                        .toList();
    }

    private static UUID idOf(AuditTrail.Step table) {
        return table.entry() == null ? FREE_NAME : table.entry().id();
    }

    /// @param failure null if it has succeeded
    Optional<QueryLogRows.Shape> shape(@Nullable ErrorCode failure) {
        if (kind == null) {
            return Optional.empty();
        }
        List<AuditTrail.Step> tables = tables();
        return Optional.of(new QueryLogRows.Shape(
                caller.name(),
                api,
                kind,
                tables.stream().map(QueryRun::idOf).toList(),
                tables.stream()
                        .limit(MOST_NAMES)
                        .map(table -> table.name().id())
                        .toList(),
                failure == null || WELL_FORMED.contains(failure) ? text.get() : "",
                failure == null ? "ok" : failure.name().toLowerCase(Locale.ROOT)));
    }

    List<QueryLogRows.Usable> indexes() {
        return indexes.get();
    }

    QueryLogRows.Totals totals() {
        long nanos = System.nanoTime() - start;
        return new QueryLogRows.Totals(1, nanos, nanos, rows, bytes);
    }
}
