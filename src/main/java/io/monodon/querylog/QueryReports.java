package io.monodon.querylog;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.base.MonodonException;
import io.monodon.db.QueryLogRows;
import io.monodon.lance.expr.Sql;
import io.monodon.model.Action;
import io.monodon.model.Caller;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.model.TableOverview;
import io.monodon.tables.lance.LanceInspection;
import io.monodon.tables.lance.LanceTables;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Reads the query log, and says which indexes its queries still lack.
@Singleton
public record QueryReports(Gatekeeper gatekeeper, QueryLog log, QueryLogRows stored, LanceTables tables) {
    /// A smaller table is scanned about as soon as an index is read.
    private static final long FEWEST_ROWS = 10_000;

    /// One caller's queries that differ only in their literals, added up.
    ///
    /// @param rows those of the results, or those that writes changed
    /// @param bytes the size of the results, as Arrow
    public record Report(
            String caller,
            String api,
            String kind,
            List<String> tables,
            String text,
            String outcome,
            Instant last,
            long count,
            double totalMs,
            double maxMs,
            long rows,
            long bytes,
            List<Advice> suggestedIndexes) {}

    /// The fields after `table` are those of `create_index`.
    public record Advice(
            Name table,
            String column,
            String indexType,
            @Nullable String distanceType) {}

    private record Described(Name name, TableOverview overview) {}

    /// A query that also names a table elsewhere is shown only to those who manage the root.
    public List<Report> list(
            Permit scope, @Nullable String caller, Instant since, QueryLogRows.Order order, int limit) {
        scope.require(Action.MONITOR);
        UUID id = scope.entry().id();
        log.flush();
        boolean seesAll = gatekeeper
                .admitIfAllowed(scope.caller(), Action.MONITOR, Name.ROOT)
                .isPresent();
        var filter = new QueryLogRows.Filter(scope.name().isRoot() ? null : id, seesAll, caller, since);
        var described = new HashMap<UUID, Optional<Described>>();
        return stored.find(filter, order, limit).stream()
                .map(found ->
                        report(found, table -> described.computeIfAbsent(table, _ -> describe(scope.caller(), table))))
                .toList();
    }

    private Optional<Described> describe(Caller caller, UUID table) {
        try {
            return gatekeeper
                    .admitIfAllowed(caller, Action.MONITOR, table)
                    .filter(permit -> permit.find(Kind.LANCE_TABLE).isPresent())
                    .map(permit ->
                            new Described(permit.name(), new LanceInspection(tables.open(permit, null)).overview()));
        } catch (MonodonException _) {
            // The log is of most use when a table is in trouble.
            return Optional.empty();
        }
    }

    private static Report report(QueryLogRows.Found found, Function<UUID, Optional<Described>> tables) {
        QueryLogRows.Shape shape = found.row().shape();
        QueryLogRows.Totals totals = found.row().totals();
        List<QueryLogRows.Usable> usable = found.row().indexes();
        return new Report(
                shape.caller(),
                shape.api(),
                shape.kind(),
                shape.tables(),
                shape.text(),
                shape.outcome(),
                found.last(),
                totals.count(),
                Math.round(totals.nanos() / 1e3) / 1e3,
                Math.round(totals.mostNanos() / 1e3) / 1e3,
                totals.rows(),
                totals.bytes(),
                usable.stream()
                        .flatMap(index -> tables.apply(index.table()).stream()
                                .filter(table -> isLacking(index, usable, table.overview))
                                .map(table ->
                                        new Advice(table.name, written(index.column()), index.kind(), index.metric())))
                        .toList());
    }

    /// Once one term of a filter has an index, the others are tested on few rows.
    private static boolean isLacking(QueryLogRows.Usable index, List<QueryLogRows.Usable> all, TableOverview table) {
        return Objects.requireNonNullElse(table.rows(), 0L) >= FEWEST_ROWS
                && table.columns().stream()
                        .anyMatch(column -> column.name().equals(index.column().getFirst()))
                && all.stream()
                        .filter(other -> other.equals(index)
                                || (other.table().equals(index.table())
                                        && isScalar(index.kind())
                                        && isScalar(other.kind())))
                        .noneMatch(other -> table.indexes().stream().anyMatch(built -> serves(built, other)));
    }

    private static boolean isScalar(String kind) {
        return !kind.equals("FTS") && !kind.startsWith("IVF_");
    }

    private static boolean serves(TableOverview.Index built, QueryLogRows.Usable wanted) {
        boolean alike = built.kind().equals(wanted.kind())
                || (built.kind().startsWith("IVF_") && wanted.kind().startsWith("IVF_"))
                || (wanted.kind().equals("BTREE")
                        && Set.of("BITMAP", "ZONEMAP", "BLOOMFILTER").contains(built.kind()));
        return alike
                && (Sql.splitPath(built.column()).equals(wanted.column())
                        || List.of(built.column()).equals(wanted.column()));
    }

    private static String written(List<String> column) {
        return column.stream().allMatch(part -> part.matches("[a-z_][a-z\\d_]*"))
                ? String.join(".", column)
                : Sql.quote(column);
    }
}
