package io.monodon.lance.query;

import static java.util.Objects.requireNonNull;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.rules.Terms;
import io.monodon.lance.index.scalar.IndexMatch;
import io.monodon.lance.index.scalar.IndexSearch;
import io.monodon.lance.index.vector.Effort;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.RowAddress;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Checks a query and chooses its operators. It reads scalar indexes but no rows, and the plan holds no buffer until
/// it is pulled.
final class Planner {
    /// A wider row costs more to read in vain than a filter does.
    private static final int NARROW_ROW_BYTES = 256;

    /// The rows that a caller's rules leave are listed, and not scanned for, if they are sparse and at most so many.
    private static final int MOST_LISTED = 1 << 20;

    private final Snapshot snapshot;
    private final Execution execution;
    private @Nullable Effort effort;
    private boolean loose;

    Planner(Snapshot snapshot, Execution execution) {
        this.snapshot = snapshot;
        this.execution = execution;
    }

    Fetch plan(Query query) {
        return plan(query, _ -> {});
    }

    Fetch planLoosely(Query query) {
        if (query.filter() != null && snapshot.restriction() == null && snapshot.rowCount() > Scan.LOOSE_WAVE_ROWS) {
            List<Expr> values = new Outputs(query, snapshot.schema().toArrow(), SystemColumns.with(snapshot)).values();
            try (var first = new FragmentColumns(
                    Reading.of(values, snapshot, execution),
                    snapshot.fragments().getFirst())) {
                loose = first.bytesPerRow() <= NARROW_ROW_BYTES;
            }
        }
        return plan(query);
    }

    /// @param samples is offered the searches whose recall could be checked
    Fetch plan(Query query, Consumer<RecallSample> samples) {
        Nearest nearest = query.nearest();
        Field measure = SystemColumns.measureOf(query);
        Schema scope = SystemColumns.with(snapshot, measure);
        boolean after = measure != null && !query.prefilter();
        Expr filter = query.filter() == null
                ? null
                : Sql.filter(query.filter(), after ? scope : SystemColumns.with(snapshot));
        List<Sort.Key> keys = query.orderBy().stream()
                .map(order -> new Sort.Key(Sql.column(order.column(), scope), order))
                .toList();
        var outputs = new Outputs(query, snapshot.schema().toArrow(), scope);
        Supplier<@Nullable RowSource> prefilter = () -> after || filter == null ? null : matching(filter);
        UnaryOperator<RowSource> above = found -> page(after ? filtered(found, filter) : found, keys, query);
        if (nearest == null) {
            long k = Limit.end(query.offset(), query.limit());
            RowSource found = query.text() == null
                    ? matching(filter, k >= snapshot.rowCount() || !keys.isEmpty())
                    : new TextSearch(snapshot, query.text(), k, prefilter.get(), execution);
            return new Fetch(outputs, false, above.apply(found), snapshot, execution);
        }
        Expr others = query.exceptRowId() == null
                ? null
                : Sql.filter(SystemColumns.ROW_ID + " <> " + query.exceptRowId(), scope);
        long beyondK = Limit.end(query.offset(), others == null ? 0 : 1);
        RowSource allowed = prefilter.get();
        var search = new VectorSearch(
                snapshot,
                nearest,
                beyondK,
                allowed == null && hiddenRows() > 0 ? matching(null) : allowed,
                samples,
                execution);
        effort = search.effort();
        if (search.queryCount() > 1) {
            if (query.fusion() != null || others != null) {
                throw ErrorCode.INVALID_INPUT.error("This search takes several vectors only on a multivector column");
            }
            return new Fetch(outputs, true, new EachQuery(search, above), snapshot, execution);
        }
        RowSource found = filtered(search, others);
        if (query.text() != null) {
            var text =
                    new TextSearch(snapshot, query.text(), Limit.end(beyondK, nearest.k()), prefilter.get(), execution);
            found = new Fuse(found, filtered(text, others), requireNonNull(query.fusion()));
        }
        return new Fetch(outputs, false, above.apply(found), snapshot, execution);
    }

    /// That of the search by vector that was planned, if any.
    @Nullable
    Effort effort() {
        return effort;
    }

    /// Rows that some term of the filter lists outright are looked up, and only they meet the other terms. Otherwise
    /// indexes find what they can, and the filter runs in a scan of the rest.
    RowSource matching(@Nullable Expr filter) {
        return matching(filter, true);
    }

    private RowSource matching(@Nullable Expr filter, boolean whole) {
        if (snapshot.restriction() == null) {
            return find(filter, whole);
        }
        Terms terms = Terms.of(filter);
        return filtered(find(terms.safe(), whole), terms.others());
    }

    private long hiddenRows() {
        return snapshot.whole().rowCount() - snapshot.rowCount();
    }

    private RowSource find(@Nullable Expr filter, boolean whole) {
        List<Expr> terms = filter instanceof Expr.Junction junction && junction.all()
                ? junction.arguments()
                : Stream.ofNullable(filter).toList();
        for (int listing = 0; listing < terms.size(); listing++) {
            RowSource rows = Take.of(terms.get(listing), snapshot);
            if (rows != null) {
                var others = new ArrayList<>(terms);
                others.remove(listing);
                return others.isEmpty()
                        ? rows
                        : filtered(rows, others.size() == 1 ? others.getFirst() : new Expr.Junction(true, others));
            }
        }
        IndexMatch match = filter == null ? null : IndexSearch.of(snapshot, filter, execution);
        if (match == null
                && hiddenRows() > 0
                && snapshot.rowCount() <= Math.min(MOST_LISTED, hiddenRows() / Scan.DENSE)) {
            return filtered(new Listed(() -> "Visible", this::liveAddresses), filter);
        }
        if (match == null) {
            var scan = new Scan(snapshot, snapshot.fragments(), filter, whole, execution);
            return loose ? scan.loosely() : scan;
        }
        var indexed = new Listed(
                () -> "IndexLookup: indexes=" + match.indexes() + ", found=" + match.addresses().length,
                match::addresses);
        RowSource found = filtered(indexed, match.exact() ? null : filter);
        List<TableFragment> rest = snapshot.fragments().stream()
                .filter(fragment -> match.uncovered().contains(fragment.id()))
                .toList();
        return rest.isEmpty() ? found : new Union(found, new Scan(snapshot, rest, filter, whole, execution));
    }

    private long[] liveAddresses() {
        LongBuffer addresses = LongBuffer.allocate((int) snapshot.rowCount());
        for (TableFragment fragment : snapshot.fragments()) {
            for (int offset : snapshot.live(fragment).toArray()) {
                addresses.put(RowAddress.of(fragment.id(), offset));
            }
        }
        return addresses.array();
    }

    private RowSource filtered(RowSource rows, @Nullable Expr filter) {
        return filter == null ? rows : new Filter(rows, filter, snapshot, execution);
    }

    private RowSource page(RowSource rows, List<Sort.Key> keys, Query query) {
        long end = Limit.end(query.offset(), query.limit());
        RowSource sorted = keys.isEmpty() ? rows : new Sort(rows, keys, end, snapshot, execution);
        return query.offset() == 0 && end == Long.MAX_VALUE ? sorted : new Limit(sorted, query.offset(), end);
    }
}
