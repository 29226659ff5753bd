package io.monodon.lance.index.scalar;

import io.monodon.base.Execution;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.index.Segment;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// The rows that indexes show a filter cannot keep, so that a scan need not read them.
public final class SkippedRows {
    static final List<ZoneIndex<?>> KINDS = List.of(new ZoneMapIndex(), new BloomFilterIndex());

    private final Snapshot snapshot;
    private final Execution execution;
    private final Set<String> indexes = new TreeSet<>();
    private final RowIdSet addresses;

    public SkippedRows(Snapshot snapshot, @Nullable Expr filter, Execution execution) {
        this.snapshot = snapshot;
        this.execution = execution;
        addresses = filter == null || snapshot.manifest().indexes().isEmpty() ? new RowIdSet() : ruleOut(filter, false);
    }

    /// The rows for which a term cannot be true or, if `negated`, cannot be false.
    private RowIdSet ruleOut(Expr term, boolean negated) {
        if (term instanceof Expr.Call call && call.name().equals("not")) {
            return ruleOut(call.arguments().getFirst(), !negated);
        }
        if (term instanceof Expr.Junction junction) {
            return junction.arguments().stream()
                    .map(part -> ruleOut(part, negated))
                    .reduce(junction.all() == negated ? RowIdSet::retain : RowIdSet::addAll)
                    .orElseThrow();
        }
        var rows = new RowIdSet();
        // A label list index knows only where a test is true, and there it is not false.
        IndexMatch labelled =
                negated && !Condition.ofLabels(term).isEmpty() ? IndexSearch.of(snapshot, term, execution) : null;
        if (labelled != null && labelled.exact()) {
            Arrays.stream(labelled.addresses()).forEach(rows::add);
            indexes.addAll(labelled.indexes());
        }
        Condition condition = Condition.of(term, negated);
        if (condition != null) {
            for (ZoneIndex<?> kind : KINDS) {
                kind.on(condition.column(), snapshot).ifPresent(index -> {
                    RowIdSet ruledOut = Segment.ifReadable(() -> kind.ruleOut(index, condition.keys(), execution));
                    if (ruledOut != null) {
                        rows.addAll(ruledOut);
                        indexes.add(kind.label(index));
                    }
                });
            }
        }
        return rows;
    }

    /// The names and kinds of the indexes that were read.
    public Set<String> indexes() {
        return indexes;
    }

    /// Their offsets in a fragment.
    public RoaringBitmap in(TableFragment fragment) {
        return addresses.lowerHalves(fragment.id());
    }
}
