package io.monodon.sql.query;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Slots;
import io.monodon.base.Execution;
import io.monodon.lance.index.vector.SearchOptions;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.query.Nearest;
import io.monodon.lance.query.Query;
import io.monodon.lance.query.SystemColumns;
import io.monodon.tables.read.LanceSnapshot;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Searches one vector column for the addresses of the nearest rows.
record Neighbours(LanceSnapshot table, String column, Metric metric, boolean exact) {
    /// Nearest first.
    record Found(long[] addresses, double[] distances) {
        /// Without the farthest rows, to which rows that were not found may be equal.
        long[] beforeLastDistance() {
            return Arrays.copyOf(addresses, (int) Arrays.stream(distances)
                    .filter(each -> each < distances[distances.length - 1])
                    .count());
        }
    }

    private Query query(List<float[]> vectors, int count, @Nullable String filter) {
        return Query.builder()
                .columns(List.of(SystemColumns.ROW_ADDRESS))
                .filter(filter)
                .nearest(nearest(vectors, count))
                .build();
    }

    Nearest nearest(List<float[]> vectors, int count) {
        return new Nearest(column, vectors, metric, count, null, null, new SearchOptions(0, 0, 0, 0, exact, false));
    }

    /// The rows for each vector.
    List<Found> find(List<float[]> vectors, int count, @Nullable String filter, Execution execution) {
        List<LongStream.Builder> addresses =
                Stream.generate(LongStream::builder).limit(vectors.size()).toList();
        List<DoubleStream.Builder> distances =
                Stream.generate(DoubleStream::builder).limit(vectors.size()).toList();
        try (BatchStream rows =
                table.query(query(vectors, count, filter), execution).rows()) {
            Batches.forEach(rows, batch -> {
                List<Slots> columns = batch.slots();
                for (int row = 0; row < batch.rowCount(); row++) {
                    int query =
                            vectors.size() == 1 ? 0 : (int) columns.getFirst().integer(row);
                    addresses.get(query).add(columns.get(columns.size() - 2).integer(row));
                    distances.get(query).add(columns.getLast().real(row));
                }
            });
        }
        return IntStream.range(0, vectors.size())
                .mapToObj(i -> new Found(
                        addresses.get(i).build().toArray(),
                        distances.get(i).build().toArray()))
                .toList();
    }

    String explain(float[] vector, int count, @Nullable String filter, Execution execution) {
        return table.explain(query(List.of(vector), count, filter), execution);
    }
}
