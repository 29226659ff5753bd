package io.monodon.sql.worker;

import static io.monodon.arrow.Buffers.MEMORY;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.monodon.lance.kernel.Element;
import io.monodon.lance.kernel.Metric;
import io.monodon.lance.kernel.Rows;
import io.monodon.lance.kernel.Scorer;
import java.lang.foreign.MemorySegment;

/// `distance(a, b, metric)`, computed by the kernels that a search uses.
final class Distance {
    private static final int[] FIRST = {0};

    private Distance() {}

    static void register(long connection) {
        long function =
                Instance.define(connection, "scalar_function", "distance", "FLOAT", "FLOAT[]", "FLOAT[]", "VARCHAR");
        ServerFunctions.markFallible(function);
        DuckDb.call("scalar_function_set_exec_callback", function, DuckDb.pointer(3, (info, _, _, _) -> compute(info)));
        DuckDb.call("connection_register_scalar_function", connection, function);
    }

    private static void compute(long info) {
        long count = DuckDb.get("scalar_function_exec_get_row_count", info);
        var rows = new FlatVector(DuckDb.get("scalar_function_exec_get_arg", info, 0));
        var queries = new FlatVector(DuckDb.get("scalar_function_exec_get_arg", info, 1));
        byte[] name = new FlatVector(DuckDb.get("scalar_function_exec_get_arg", info, 2)).text(0);
        Metric metric = Metric.parse(new String(requireNonNull(name), UTF_8));
        FlatVector rowItems = rows.items();
        FlatVector queryItems = queries.items();
        long result = DuckDb.get("scalar_function_exec_get_result", info);
        DuckDb.call("vector_set_size", result, count);
        long distances = DuckDb.get("vector_get_data_mutable", result);
        var distance = new float[1];
        MemorySegment scored = MemorySegment.NULL;
        Scorer scorer = null;
        for (int row = 0; row < count; row++) {
            MemorySegment vector = rows.floats(row, rowItems);
            MemorySegment query = queries.floats(row, queryItems);
            if (vector == null || query == null) {
                DuckDb.call("vector_set_null", result, row);
                continue;
            }
            if (vector.byteSize() != query.byteSize()) {
                throw new IllegalArgumentException("distance() got vectors of lengths %d and %d"
                        .formatted(vector.byteSize() / Float.BYTES, query.byteSize() / Float.BYTES));
            }
            if (scorer == null || !query.equals(scored) || query.byteSize() != scored.byteSize()) {
                scored = query;
                scorer = Scorer.of(
                        metric, metric == Metric.HAMMING ? Element.UINT8 : Element.FLOAT32, query.toArray(JAVA_FLOAT));
            }
            MemorySegment stored = metric == Metric.HAMMING ? bytes(vector) : vector;
            scorer.score(new Rows(stored, stored.byteSize(), FIRST, 1), distance);
            MEMORY.set(JAVA_FLOAT, distances + (long) row * Float.BYTES, distance[0]);
        }
    }

    private static MemorySegment bytes(MemorySegment floats) {
        var bytes = new byte[(int) (floats.byteSize() / Float.BYTES)];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) (int) floats.getAtIndex(JAVA_FLOAT, i);
        }
        return MemorySegment.ofArray(bytes);
    }
}
