package io.monodon.sql.query;

import io.monodon.arrow.BatchStream;
import io.monodon.base.Execution;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.query.Nearest;
import io.monodon.lance.query.Query;
import io.monodon.lance.query.SystemColumns;
import io.monodon.sql.pool.Source;
import io.monodon.tables.read.LanceSnapshot;
import io.monodon.tables.read.TableSnapshot;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// A table's rows, or those of them that a search has chosen.
final class TableSource implements Source {
    private final TableSnapshot snapshot;
    private final Schema schema;
    private volatile long limit = Long.MAX_VALUE;
    private volatile @Nullable String lastHint;
    private volatile @Nullable Nearest nearest;
    private volatile @Nullable Function<@Nullable String, long[]> chosen;
    private volatile @Nullable Function<@Nullable String, String> choosing;

    /// @param system the system columns that follow the table's own
    TableSource(TableSnapshot snapshot, List<Field> system) {
        this.snapshot = snapshot;
        schema = new Schema(Stream.concat(snapshot.schema().getFields().stream(), system.stream())
                .toList());
    }

    /// Leaves out all rows but the first.
    void limit(long rows) {
        limit = rows;
    }

    /// Leaves out all rows of a Lance table but some.
    ///
    /// @param addresses gives their addresses for a scan's filter
    /// @param plan says how those are found
    void choose(Function<@Nullable String, long[]> addresses, Function<@Nullable String, String> plan) {
        chosen = addresses;
        choosing = plan;
    }

    /// Notes the search that its rows are wanted for.
    void searched(Nearest search) {
        nearest = search;
    }

    /// The search and the filter that it was last read with.
    Query asked() {
        return Query.builder().filter(lastHint).nearest(nearest).build();
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public long estimatedRows() {
        return Math.min(limit, snapshot.estimatedRows());
    }

    @Override
    public BatchStream scan(List<String> columns, @Nullable String hint, Execution execution) {
        lastHint = hint;
        List<String> named = snapshot instanceof LanceSnapshot ? quoted(columns) : columns;
        Function<@Nullable String, long[]> choice = chosen;
        if (choice != null) {
            return snapshot.scan(named, listed(choice.apply(hint)), Long.MAX_VALUE, execution);
        }
        return limit == Long.MAX_VALUE
                ? snapshot.scanLoosely(named, hint, execution)
                : snapshot.scan(named, null, limit, execution);
    }

    static List<String> quoted(List<String> columns) {
        return columns.stream().map(column -> Sql.quote(List.of(column))).toList();
    }

    private static String listed(long[] addresses) {
        return addresses.length == 0
                ? "false"
                : Arrays.stream(addresses)
                        .mapToObj(Long::toString)
                        .collect(Collectors.joining(", ", SystemColumns.ROW_ADDRESS + " IN (", ")"));
    }

    @Override
    public String explain(@Nullable String hint, Execution execution) {
        Function<@Nullable String, String> plan = choosing;
        return plan != null
                ? plan.apply(hint)
                : (limit == Long.MAX_VALUE ? "" : "Limit: rows=" + limit + "\n") + snapshot.explain(hint, execution);
    }
}
