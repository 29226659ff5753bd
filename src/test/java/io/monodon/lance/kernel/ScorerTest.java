package io.monodon.lance.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScorerTest {
    private static final int[] DIMENSIONS = {1, 3, 8, 13, 64, 207, 784, 4098};
    private static final List<Kernels> BOTH = List.of(new SimdKernels(), new ScalarKernels());

    /// Stores the rows at an odd offset and stride, and scores them.
    private static float[] score(Kernels kernels, Metric metric, Element element, float[] query, float[]... rows) {
        long stride = (long) element.bytes() * query.length + 1;
        MemorySegment memory = Arena.ofAuto().allocate(3 + stride * rows.length);
        for (int row = 0; row < rows.length; row++) {
            for (int i = 0; i < query.length; i++) {
                long at = 3 + row * stride + (long) i * element.bytes();
                float item = rows[row][i];
                switch (element) {
                    case FLOAT16 -> memory.set(ValueLayout.JAVA_SHORT_UNALIGNED, at, Float.floatToFloat16(item));
                    case FLOAT32 -> memory.set(ValueLayout.JAVA_FLOAT_UNALIGNED, at, item);
                    case FLOAT64 -> memory.set(ValueLayout.JAVA_DOUBLE_UNALIGNED, at, item);
                    case UINT8, INT8 -> memory.set(ValueLayout.JAVA_BYTE, at, (byte) (int) item);
                }
            }
        }
        var out = new float[rows.length];
        Scorers.of(kernels, metric, element, query)
                .score(
                        new Rows(
                                memory.asSlice(3),
                                stride,
                                IntStream.range(0, rows.length).toArray(),
                                rows.length),
                        out);
        return out;
    }

    private static double define(Metric metric, float[] x, float[] y) {
        return switch (metric) {
            case L2 -> sum(x, y, (a, b) -> (a - b) * (a - b));
            case DOT -> 1 - sum(x, y, (a, b) -> a * b);
            case COSINE ->
                1 - sum(x, y, (a, b) -> a * b) / Math.sqrt(sum(x, x, (a, b) -> a * b) * sum(y, y, (a, b) -> a * b));
            case HAMMING -> sum(x, y, (a, b) -> Integer.bitCount((int) a ^ (int) b));
        };
    }

    private static double sum(float[] x, float[] y, DoubleBinaryOperator term) {
        return IntStream.range(0, x.length)
                .mapToDouble(i -> term.applyAsDouble(x[i], y[i]))
                .sum();
    }

    private static float[] vector(Element element, int dimension, Random random) {
        var vector = new float[dimension];
        for (int i = 0; i < dimension; i++) {
            int whole = 1 + random.nextInt(255);
            vector[i] = switch (element) {
                case UINT8 -> whole;
                case INT8 -> whole == 128 ? -128 : whole - 128;
                default -> (whole - 127.5f) / 64;
            };
        }
        return vector;
    }

    @ParameterizedTest
    @EnumSource(Element.class)
    void bothKernelsMatchTheDefinitionsAtAwkwardLengths(Element element) {
        var random = new Random(6);
        for (Metric metric : EnumSet.range(Metric.L2, element == Element.UINT8 ? Metric.HAMMING : Metric.DOT)) {
            for (int dimension : DIMENSIONS) {
                float[] query = vector(element, dimension, random);
                var rows = new float[1 + random.nextInt(11)][];
                Arrays.setAll(rows, _ -> vector(element, dimension, random));
                for (Kernels kernels : BOTH) {
                    float[] scores = score(kernels, metric, element, query, rows);
                    for (int row = 0; row < rows.length; row++) {
                        double expected = define(metric, query, rows[row]);
                        assertThat((double) scores[row])
                                .isCloseTo(expected, within(1e-4 * Math.max(1, Math.abs(expected))));
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(floats = {0, Float.MIN_VALUE, Float.MAX_VALUE, Float.NEGATIVE_INFINITY, Float.NaN})
    void extremeItemsGiveTheSameResultInBothKernels(float extreme) {
        for (Metric metric : EnumSet.range(Metric.L2, Metric.DOT)) {
            for (int position : new int[] {0, 17, 36}) {
                var query = new float[37];
                Arrays.fill(query, 1);
                var row = new float[37];
                row[position] = extreme;
                assertThat(Float.toString(score(BOTH.getFirst(), metric, Element.FLOAT32, query, row)[0]))
                        .isEqualTo(Float.toString(score(BOTH.getLast(), metric, Element.FLOAT32, query, row)[0]));
            }
        }
    }

    @Test
    void aDistanceStaysTheSameWhileTheJitCompilesItsLoop() {
        var random = new Random(8);
        var rows = new float[16][32];
        for (float[] row : rows) {
            IntStream.range(0, row.length).forEach(i -> row[i] = random.nextFloat());
        }
        MemorySegment memory = Arena.ofAuto().allocate(ValueLayout.JAVA_FLOAT, 16 * 32);
        IntStream.range(0, 16)
                .forEach(row -> MemorySegment.copy(rows[row], 0, memory, ValueLayout.JAVA_FLOAT, row * 128L, 32));
        var all = new Rows(memory, 128, IntStream.range(0, 16).toArray(), 16);
        for (Metric metric : EnumSet.range(Metric.L2, Metric.DOT)) {
            Scorer scorer = Scorer.of(metric, Element.FLOAT32, rows[0]);
            var first = new float[16];
            var last = new float[16];
            scorer.score(all, first);
            IntStream.range(0, 200_000).forEach(_ -> scorer.score(all, last));
            assertThat(last).isEqualTo(first);
        }
    }

    @Test
    void equalRowsTieWhereverTheyLie() {
        var random = new Random(7);
        var row = new float[207];
        var query = new float[207];
        for (int i = 0; i < row.length; i++) {
            row[i] = random.nextFloat();
            query[i] = random.nextFloat();
        }
        for (Metric metric : EnumSet.range(Metric.L2, Metric.DOT)) {
            float alone = score(Kernels.BEST, metric, Element.FLOAT32, query, row)[0];
            assertThat(score(Kernels.BEST, metric, Element.FLOAT32, query, row, row, row, row, row, row, row))
                    .containsOnly(alone);
        }
    }
}
