package io.monodon.lance.query;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.Execution;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.index.scalar.IndexCount;
import io.monodon.lance.index.vector.Effort;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.schema.Json;
import io.monodon.lance.table.Snapshot;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Runs queries. Whatever is wrong with a query itself is thrown before any row is read.
public final class Queries {
    private Queries() {}

    /// The result as clients see it, with JSON as text and blobs as descriptors. Rows are read as it is pulled.
    public static BatchStream run(Snapshot snapshot, Query query, Execution execution) {
        return runAnalyzed(snapshot, query, _ -> {}, execution).rows();
    }

    /// As [#run], but with the bytes of blobs.
    public static BatchStream runWithBlobs(Snapshot snapshot, Query query, Execution execution) {
        return runWithBlobs(snapshot, query, _ -> {}, execution);
    }

    /// @param samples is offered the searches whose recall could be checked
    public static BatchStream runWithBlobs(
            Snapshot snapshot, Query query, Consumer<RecallSample> samples, Execution execution) {
        return Json.asText(new Planner(snapshot, execution).plan(query, samples), execution.allocator());
    }

    /// As [#runWithBlobs], but a scan of narrow columns gives all rows where its filter would keep most of them anyway.
    public static BatchStream runLoosely(Snapshot snapshot, Query query, Execution execution) {
        return Json.asText(new Planner(snapshot, execution).planLoosely(query), execution.allocator());
    }

    /// The metric of a search of a column that names none. Empty if the column holds no vectors.
    public static Optional<Metric> metricOf(Snapshot snapshot, String column) {
        return VectorColumn.of(Sql.column(column, snapshot.schema().toArrow()))
                .filter(vectors -> !snapshot.isMasked(vectors.column().path().getFirst()))
                .map(vectors -> VectorSearch.usualMetric(snapshot, vectors));
    }

    /// The rows of [#run], and the plan with what each operator has given so far.
    ///
    /// @param effort that of its search by vector, with which it would rank the rows alike again
    public record Analyzed(
            BatchStream rows,
            Supplier<String> plan,
            @Nullable Effort effort) {}

    /// @param samples is offered the searches whose recall could be checked
    public static Analyzed runAnalyzed(
            Snapshot snapshot, Query query, Consumer<RecallSample> samples, Execution execution) {
        var planner = new Planner(snapshot.describingBlobs(), execution);
        Fetch plan = planner.plan(query, samples);
        return new Analyzed(Json.asText(plan, execution.allocator()), () -> plan.explain(true), planner.effort());
    }

    public static long count(Snapshot snapshot, @Nullable String filter, Execution execution) {
        if (filter == null) {
            return snapshot.rowCount();
        }
        Snapshot shown = snapshot.describingBlobs();
        Expr test = Sql.filter(filter, SystemColumns.with(shown));
        IndexCount indexed = IndexCount.of(shown, test, execution);
        try (RowSource rows = indexed == null
                ? matching(shown, test, execution)
                : new Scan(shown, indexed.uncovered(), test, true, execution)) {
            long count = indexed == null ? 0 : indexed.rows();
            for (Hits hits = rows.next(); hits != null; hits = rows.next()) {
                count += hits.size();
            }
            return count;
        }
    }

    /// [#matching] for a client's filter, which sees blobs as descriptors.
    public static RowSource where(Snapshot snapshot, @Nullable String filter, Execution execution) {
        Snapshot shown = snapshot.describingBlobs();
        return matching(shown, filter == null ? null : Sql.filter(filter, SystemColumns.with(shown)), execution);
    }

    /// The live rows that a filter keeps, in the order of their addresses.
    public static RowSource matching(Snapshot snapshot, @Nullable Expr filter, Execution execution) {
        return new Planner(snapshot, execution).matching(filter);
    }

    /// The plan, one operator a line, each above its inputs.
    public static String explain(Snapshot snapshot, Query query, Execution execution) {
        try (Fetch plan = new Planner(snapshot.describingBlobs(), execution).plan(query)) {
            return plan.explain(false);
        }
    }

    /// Runs the query, and gives its plan with the rows and the time of each operator.
    public static String analyze(Snapshot snapshot, Query query, Execution execution) {
        try (Fetch plan = new Planner(snapshot.describingBlobs(), execution).plan(query)) {
            Batches.forEach(plan, _ -> {});
            return plan.explain(true);
        }
    }
}
