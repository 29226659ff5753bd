package io.monodon.lance.query;

import static java.util.Objects.requireNonNull;

import io.monodon.base.Execution;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.rules.Restriction;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableCache;
import io.monodon.lance.table.TableFragment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.roaringbitmap.RoaringBitmap;

/// Finds the rows of a version that a caller's rules leave. The others then count as deleted, which every operator and
/// index already respects.
///
/// Each request of a caller needs the same rows, so they are kept for each fragment while it stays as it is.
public final class VisibleRows {
    private static final int KEY_BYTES = 300;

    private record Key(String table, Fragment fragment, List<String> filters, List<LanceField> columns) {}

    private VisibleRows() {}

    public static Snapshot of(Snapshot whole, Restriction restriction, Execution execution) {
        Expr filter = restriction.filter();
        if (filter == null) {
            return whole.restricted(restriction, whole.fragments());
        }
        TableCache cache = whole.files().cache();
        List<LanceField> columns =
                Expr.columnNames(filter).distinct().map(whole::field).toList();
        Optional<List<String>> texts = restriction.steadyFilters();
        Function<TableFragment, Optional<Key>> keyOf = fragment ->
                texts.map(filters -> new Key(whole.files().store().location(), fragment.stored(), filters, columns));
        var hidden = new HashMap<Long, RoaringBitmap>();
        var unknown = new ArrayList<TableFragment>();
        for (TableFragment fragment : whole.fragments()) {
            keyOf.apply(fragment)
                    .map(key -> cache.find(key, RoaringBitmap.class))
                    .ifPresentOrElse(rows -> hidden.put(fragment.id(), rows), () -> unknown.add(fragment));
        }
        Map<Long, RoaringBitmap> kept =
                unknown.isEmpty() ? Map.of() : Restriction.applying(() -> kept(whole.with(unknown), filter, execution));
        for (TableFragment fragment : unknown) {
            var rows = RoaringBitmap.flip(
                    kept.getOrDefault(fragment.id(), new RoaringBitmap()), 0L, fragment.physicalRows());
            rows.runOptimize();
            hidden.put(fragment.id(), rows);
            keyOf.apply(fragment)
                    .ifPresent(key -> cache.decoded(
                            key, RoaringBitmap.class, () -> rows, _ -> KEY_BYTES + rows.getLongSizeInBytes()));
        }
        return whole.restricted(
                restriction,
                whole.fragments().stream()
                        .map(fragment -> fragment.without(requireNonNull(hidden.get(fragment.id()))))
                        .filter(fragment -> fragment.liveRows() > 0)
                        .toList());
    }

    private static Map<Long, RoaringBitmap> kept(Snapshot snapshot, Expr filter, Execution execution) {
        try (RowSource rows = Queries.matching(snapshot, filter, execution)) {
            return rows.offsetsByFragment();
        }
    }
}
