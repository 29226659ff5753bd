package io.monodon.lance.kernel;

import static io.monodon.lance.kernel.Lanes.FLOATS;
import static io.monodon.lance.kernel.Lanes.LANES;
import static io.monodon.lance.kernel.Lanes.gaps;
import static io.monodon.lance.kernel.Lanes.mix;
import static io.monodon.lance.kernel.Lanes.real;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.monodon.base.CacheLines;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/// Vector API loops for indexes.

final class SimdIndexKernels implements IndexKernels {
    private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Float> FOUR = FloatVector.SPECIES_128;
    private static final int WIDTH = 4 * LANES;

    /// So few rows at a time are the neighbours in a graph, and lie anywhere.
    private static final int SCATTERED_ROWS = 64;

    @Override
    public int blockWidth() {
        return WIDTH;
    }

    /// Eight sums in flight keep the multipliers busy, and still fit the sixteen registers of AVX2.
    @Override
    public void multiply(
            float[] panel, int block, int dimension, float[] points, int a, int b, float[] out, int outA, int outB) {
        FloatVector a0 = FloatVector.zero(FLOATS);
        FloatVector a1 = a0;
        FloatVector a2 = a0;
        FloatVector a3 = a0;
        FloatVector b0 = a0;
        FloatVector b1 = a0;
        FloatVector b2 = a0;
        FloatVector b3 = a0;
        for (int i = 0; i < dimension; i++) {
            int at = block + i * WIDTH;
            FloatVector itemA = FloatVector.broadcast(FLOATS, points[a + i]);
            FloatVector itemB = FloatVector.broadcast(FLOATS, points[b + i]);
            FloatVector v0 = FloatVector.fromArray(FLOATS, panel, at);
            FloatVector v1 = FloatVector.fromArray(FLOATS, panel, at + LANES);
            FloatVector v2 = FloatVector.fromArray(FLOATS, panel, at + 2 * LANES);
            FloatVector v3 = FloatVector.fromArray(FLOATS, panel, at + 3 * LANES);
            a0 = v0.fma(itemA, a0);
            a1 = v1.fma(itemA, a1);
            a2 = v2.fma(itemA, a2);
            a3 = v3.fma(itemA, a3);
            b0 = v0.fma(itemB, b0);
            b1 = v1.fma(itemB, b1);
            b2 = v2.fma(itemB, b2);
            b3 = v3.fma(itemB, b3);
        }
        a0.intoArray(out, outA);
        a1.intoArray(out, outA + LANES);
        a2.intoArray(out, outA + 2 * LANES);
        a3.intoArray(out, outA + 3 * LANES);
        b0.intoArray(out, outB);
        b1.intoArray(out, outB + LANES);
        b2.intoArray(out, outB + 2 * LANES);
        b3.intoArray(out, outB + 3 * LANES);
    }

    @Override
    public int least(float[] bias, float[] products, int from) {
        FloatVector even = FloatVector.broadcast(FLOATS, Float.POSITIVE_INFINITY);
        FloatVector odd = even;
        for (int i = 0; i < bias.length; i += 2 * LANES) {
            even = even.min(gaps(bias, products, from, i));
            odd = odd.min(gaps(bias, products, from, i + LANES));
        }
        FloatVector least = FloatVector.broadcast(FLOATS, even.min(odd).reduceLanes(VectorOperators.MIN));
        for (int i = 0; i < bias.length; i += LANES) {
            VectorMask<Float> found = gaps(bias, products, from, i).eq(least);
            if (found.anyTrue()) {
                return i + found.firstTrue();
            }
        }
        return 0;
    }

    /// A lane holds four bytes, which are masked out where they lie. The query is reordered and scaled to match.
    @Override
    public Scorer byteDots(float[] query) {
        var arranged = new float[Math.ceilDiv(query.length, WIDTH) * WIDTH];
        float[] scales = {1, 0x1p-8f, 0x1p-16f, 1};
        for (int i = 0; i < query.length; i++) {
            arranged[i - i % WIDTH + i % 4 * LANES + i % WIDTH / 4] = query[i] * scales[i % 4];
        }
        return (rows, out) -> {
            for (int row = 0; row < rows.count() && rows.count() <= SCATTERED_ROWS; row++) {
                // The padding covers a shorter row.
                out[row] = CacheLines.touch(rows.memory(), rows.start(row), 2 * CacheLines.BYTES);
            }
            for (int row = 0; row < rows.count(); row++) {
                out[row] = byteDot(arranged, rows.memory(), rows.start(row));
            }
        };
    }

    private static float byteDot(float[] query, MemorySegment memory, long start) {
        FloatVector s0 = FloatVector.zero(FLOATS);
        FloatVector s1 = s0;
        FloatVector s2 = s0;
        FloatVector s3 = s0;
        for (int i = 0; i < query.length; i += WIDTH) {
            IntVector bytes = ByteVector.fromMemorySegment(BYTES, memory, start + i, LITTLE_ENDIAN)
                    .reinterpretAsInts();
            s0 = real(bytes.and(0xFF)).fma(FloatVector.fromArray(FLOATS, query, i), s0);
            s1 = real(bytes.and(0xFF00)).fma(FloatVector.fromArray(FLOATS, query, i + LANES), s1);
            s2 = real(bytes.and(0xFF0000)).fma(FloatVector.fromArray(FLOATS, query, i + 2 * LANES), s2);
            s3 = real(bytes.lanewise(VectorOperators.LSHR, 24))
                    .fma(FloatVector.fromArray(FLOATS, query, i + 3 * LANES), s3);
        }
        return Lanes.total(s0.add(s1).add(s2.add(s3)));
    }

    @Override
    public void mixHalves(float[] items, int start, int half) {
        for (int i = start; i < start + half; i += 4) {
            mix(FloatVector.fromArray(FOUR, items, i), FloatVector.fromArray(FOUR, items, i + half), items, i, half);
        }
    }

    @Override
    public void mixQuarters(float[] items, int start, int end, int step) {
        for (int block = start; block < end; block += 4 * step) {
            for (int i = block; i < block + step; i += 4) {
                FloatVector a = FloatVector.fromArray(FOUR, items, i);
                FloatVector b = FloatVector.fromArray(FOUR, items, i + step);
                FloatVector c = FloatVector.fromArray(FOUR, items, i + 2 * step);
                FloatVector d = FloatVector.fromArray(FOUR, items, i + 3 * step);
                mix(a.add(b), c.add(d), items, i, 2 * step);
                mix(a.sub(b), c.sub(d), items, i + step, 2 * step);
            }
        }
    }
}
