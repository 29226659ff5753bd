package io.monodon.lance.index.vector;

import io.monodon.lance.kernel.Metric;
import io.monodon.lance.kernel.Panel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Finds the true neighbours of some queries among rows that come in any order.
final class Neighbours {
    private static final Comparator<Row> NEAREST_FIRST =
            Comparator.comparingDouble(Row::distance).thenComparingLong(Row::id);

    private final Space space;
    private final Points queries;
    private final boolean keepsCodes;
    private final @Nullable Panel panel;

    /// For each query, the nearest rows so far, in order.
    private final List<List<Row>> nearest = new ArrayList<>();

    /// For each query, the distance beyond which no row can join. It only falls, so it can be read without the lock.
    private final float[] bars;

    /// @param columns its id and codes as the index stores them, if those are kept
    record Row(long id, float distance, int partition, List<byte[]> columns) {}

    Neighbours(Space space, Points queries, boolean keepsCodes) {
        this.keepsCodes = keepsCodes;
        this.space = space;
        this.queries = queries;
        var points = new float[queries.count()][];

        for (int query = 0; query < points.length; query++) {
            points[query] = queries.slice(query, query + 1).items();
            nearest.add(new ArrayList<>());
        }
        bars = new float[points.length];
        Arrays.fill(bars, Float.POSITIVE_INFINITY);
        panel = points.length == 0 ? null : space.inner() == Metric.DOT ? Panel.of(points) : Panel.centered(points);
    }

    Points queries() {
        return queries;
    }

    /// Takes rows with their partitions and their encoded columns, on any thread.
    void observe(Points rows, int[] partitions, List<byte[]> columns) {
        if (panel == null) {
            return;
        }
        int pitch = panel.pitch();
        var distances = new float[rows.count() * pitch];
        float sign = space.inner() == Metric.DOT ? -1 : 1;
        if (sign < 0) {
            panel.products(rows.items(), 0, space.dimension(), rows.count(), distances);
        } else {
            panel.squaredDistances(rows.items(), rows.count(), distances);
        }
        for (int row = 0; row < rows.count(); row++) {
            long id = rows.rowIds()[row];
            for (int query = 0; query < bars.length; query++) {
                float distance = sign * distances[row * pitch + query];
                if (distance <= bars[query] && id != queries.rowIds()[query]) {
                    offer(
                            query,
                            new Row(
                                    id,
                                    distance,
                                    partitions[row],
                                    keepsCodes ? cut(columns, row, rows.count()) : List.of()));
                }
            }
        }
    }

    private static List<byte[]> cut(List<byte[]> columns, int row, int count) {
        return columns.stream()
                .map(all -> Arrays.copyOfRange(all, all.length / count * row, all.length / count * (row + 1)))
                .toList();
    }

    private synchronized void offer(int query, Row row) {
        List<Row> rows = nearest.get(query);
        int at = Collections.binarySearch(rows, row, NEAREST_FIRST);
        rows.add(at < 0 ? ~at : at, row);
        if (rows.size() > Calibration.K) {
            rows.removeLast();
            bars[query] = rows.getLast().distance();
        }
    }

    /// A multivector counts once, with its nearest vector.
    synchronized List<Row> of(int query) {
        var ids = new HashSet<Long>();
        return nearest.get(query).stream().filter(row -> ids.add(row.id())).toList();
    }
}
