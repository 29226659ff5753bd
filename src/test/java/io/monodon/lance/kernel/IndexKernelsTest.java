package io.monodon.lance.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Both kinds of index kernel against plain arithmetic, at awkward lengths.
class IndexKernelsTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 13, 64, 207})
    void kernelsAgreeWithPlainArithmetic(int length) {
        var random = new Random(length);
        var vectors = new float[37][length];
        var points = new float[vectors.length * length];
        for (int i = 0; i < points.length; i++) {
            vectors[i / length][i % length] = points[i] = random.nextFloat() + Math.floorDiv(i, length);
        }
        var codes = new byte[2 * length + Codes.PADDING];
        random.nextBytes(codes);
        double dot = IntStream.range(0, length)
                .mapToDouble(i -> vectors[0][i] * (codes[length + i] & 0xFF))
                .sum();
        for (IndexKernels kernels : List.of(IndexKernels.BEST, new ScalarIndexKernels())) {
            assertThat(new Panel(kernels, vectors, vectors[18]).nearest(points, 0, length, vectors.length))
                    .isEqualTo(IntStream.range(0, vectors.length).toArray());
            var out = new float[1];
            kernels.byteDots(vectors[0]).score(new Rows(MemorySegment.ofArray(codes), length, new int[] {1}, 1), out);
            assertThat((double) out[0]).isCloseTo(dot, within(0.1));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {8, 16, 32, 64, 512})
    void hadamardTransformsAsItsMatrixDoes(int length) {
        var random = new Random(length);
        var items = new float[3 + length];
        IntStream.range(0, items.length).forEach(i -> items[i] = random.nextInt(100));
        float[] expected = items.clone();
        for (int row = 0; row < length; row++) {
            expected[3 + row] = 0;
            for (int i = 0; i < length; i++) {
                expected[3 + row] += items[3 + i] * (1 - 2 * (Integer.bitCount(row & i) % 2));
            }
        }
        Hadamard.transform(items, 3, length);
        assertThat(items).isEqualTo(expected);

        IndexKernels.BEST.mixQuarters(items, 3, 3 + length / 16 * 16, 4);
        new ScalarIndexKernels().mixQuarters(expected, 3, 3 + length / 16 * 16, 4);
        assertThat(items).isEqualTo(expected);
    }
}
