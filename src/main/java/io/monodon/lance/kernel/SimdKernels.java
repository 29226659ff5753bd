package io.monodon.lance.kernel;

import static io.monodon.lance.kernel.Lanes.DOUBLES;
import static io.monodon.lance.kernel.Lanes.FLOATS;
import static io.monodon.lance.kernel.Lanes.LANES;
import static io.monodon.lance.kernel.Lanes.doubles;
import static io.monodon.lance.kernel.Lanes.floats;
import static io.monodon.lance.kernel.Lanes.total;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/// Vector API loops. Float rows go four to a pass, which loads the query once for all of them and keeps four
/// independent sums in flight. The four lie a quarter of the rows apart, so that each is a long sequential read that
/// the processor prefetches. A short last pass repeats a row, so every row gets the same arithmetic.
final class SimdKernels implements Kernels {

    /// Without these the Vector API is emulated, and far slower than plain loops.
    static boolean isFast() {
        var jvm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        return LANES >= 4
                && LANES <= 16
                && jvm.getVMOption("UseFMA").getValue().equals("true")
                && jvm.getVMOption("TieredStopAtLevel").getValue().equals("4");
    }

    @Override
    public void squaredDistances(float[] query, Rows rows, float[] out) {
        int gap = Math.ceilDiv(rows.count(), 4);
        for (int row = 0; row < gap; row++) {
            squaredDistances(
                    query, rows, out, row, lane(rows, row + gap), lane(rows, row + 2 * gap), lane(rows, row + 3 * gap));
        }
    }

    @Override
    public void dots(float[] query, Rows rows, float[] out) {
        int gap = Math.ceilDiv(rows.count(), 4);
        for (int row = 0; row < gap; row++) {
            dots(query, rows, out, row, lane(rows, row + gap), lane(rows, row + 2 * gap), lane(rows, row + 3 * gap));
        }
    }

    /// Two rows a pass, as each needs two sums.
    @Override
    public void projections(float[] query, Rows rows, float[] out) {
        int gap = Math.ceilDiv(rows.count(), 2);
        for (int row = 0; row < gap; row++) {
            projections(query, rows, out, row, lane(rows, row + gap));
        }
    }

    private static int lane(Rows rows, int row) {
        return Math.min(row, rows.count() - 1);
    }

    private static void squaredDistances(float[] query, Rows rows, float[] out, int a, int b, int c, int d) {
        MemorySegment memory = rows.memory();
        long startA = rows.start(a);
        long startB = rows.start(b);
        long startC = rows.start(c);
        long startD = rows.start(d);
        FloatVector sumA = FloatVector.zero(FLOATS);
        FloatVector sumB = sumA;
        FloatVector sumC = sumA;
        FloatVector sumD = sumA;
        int bound = FLOATS.loopBound(query.length);
        for (int i = 0; i < bound; i += LANES) {
            FloatVector wanted = FloatVector.fromArray(FLOATS, query, i);
            FloatVector gapA = wanted.sub(floats(memory, startA, i));
            FloatVector gapB = wanted.sub(floats(memory, startB, i));
            FloatVector gapC = wanted.sub(floats(memory, startC, i));
            FloatVector gapD = wanted.sub(floats(memory, startD, i));
            sumA = gapA.fma(gapA, sumA);
            sumB = gapB.fma(gapB, sumB);
            sumC = gapC.fma(gapC, sumC);
            sumD = gapD.fma(gapD, sumD);
        }
        float totalA = total(sumA);
        float totalB = total(sumB);
        float totalC = total(sumC);
        float totalD = total(sumD);
        out[a] = totalA + ScalarKernels.squaredDistance(query, bound, memory, startA);
        out[b] = totalB + ScalarKernels.squaredDistance(query, bound, memory, startB);
        out[c] = totalC + ScalarKernels.squaredDistance(query, bound, memory, startC);
        out[d] = totalD + ScalarKernels.squaredDistance(query, bound, memory, startD);
    }

    private static void dots(float[] query, Rows rows, float[] out, int a, int b, int c, int d) {
        MemorySegment memory = rows.memory();
        long startA = rows.start(a);
        long startB = rows.start(b);
        long startC = rows.start(c);
        long startD = rows.start(d);
        FloatVector sumA = FloatVector.zero(FLOATS);
        FloatVector sumB = sumA;
        FloatVector sumC = sumA;
        FloatVector sumD = sumA;
        int bound = FLOATS.loopBound(query.length);
        for (int i = 0; i < bound; i += LANES) {
            FloatVector wanted = FloatVector.fromArray(FLOATS, query, i);
            sumA = wanted.fma(floats(memory, startA, i), sumA);
            sumB = wanted.fma(floats(memory, startB, i), sumB);
            sumC = wanted.fma(floats(memory, startC, i), sumC);
            sumD = wanted.fma(floats(memory, startD, i), sumD);
        }
        float totalA = total(sumA);
        float totalB = total(sumB);
        float totalC = total(sumC);
        float totalD = total(sumD);
        out[a] = totalA + ScalarKernels.dot(query, bound, memory, startA);
        out[b] = totalB + ScalarKernels.dot(query, bound, memory, startB);
        out[c] = totalC + ScalarKernels.dot(query, bound, memory, startC);
        out[d] = totalD + ScalarKernels.dot(query, bound, memory, startD);
    }

    private static void projections(float[] query, Rows rows, float[] out, int a, int b) {
        MemorySegment memory = rows.memory();
        long startA = rows.start(a);
        long startB = rows.start(b);
        FloatVector dotA = FloatVector.zero(FLOATS);
        FloatVector dotB = dotA;
        FloatVector squaresA = dotA;
        FloatVector squaresB = dotA;
        int bound = FLOATS.loopBound(query.length);
        for (int i = 0; i < bound; i += LANES) {
            FloatVector wanted = FloatVector.fromArray(FLOATS, query, i);
            FloatVector itemsA = floats(memory, startA, i);
            FloatVector itemsB = floats(memory, startB, i);
            dotA = wanted.fma(itemsA, dotA);
            dotB = wanted.fma(itemsB, dotB);
            squaresA = itemsA.fma(itemsA, squaresA);
            squaresB = itemsB.fma(itemsB, squaresB);
        }
        float totalA = total(dotA);
        float totalB = total(dotB);
        float lengthA = total(squaresA);
        float lengthB = total(squaresB);
        out[a] = project(query, bound, memory, startA, totalA, lengthA);
        out[b] = project(query, bound, memory, startB, totalB, lengthB);
    }

    private static float project(float[] query, int from, MemorySegment memory, long start, float dot, float squares) {
        return (dot + ScalarKernels.dot(query, from, memory, start))
                / (float) Math.sqrt(squares + ScalarKernels.squaredLength(from, query.length, memory, start));
    }

    @Override
    public double squaredDistance(double[] query, MemorySegment memory, long offset) {
        DoubleVector sum = DoubleVector.zero(DOUBLES);
        int bound = DOUBLES.loopBound(query.length);
        for (int i = 0; i < bound; i += DOUBLES.length()) {
            DoubleVector gap = DoubleVector.fromArray(DOUBLES, query, i).sub(doubles(memory, offset, i));
            sum = gap.fma(gap, sum);
        }
        return sum.reduceLanes(VectorOperators.ADD) + ScalarKernels.squaredDistance(query, bound, memory, offset);
    }

    @Override
    public double dot(double[] query, MemorySegment memory, long offset) {
        DoubleVector sum = DoubleVector.zero(DOUBLES);
        int bound = DOUBLES.loopBound(query.length);
        for (int i = 0; i < bound; i += DOUBLES.length()) {
            sum = DoubleVector.fromArray(DOUBLES, query, i).fma(doubles(memory, offset, i), sum);
        }
        return sum.reduceLanes(VectorOperators.ADD) + ScalarKernels.dot(query, bound, memory, offset);
    }

    @Override
    public double squaredLength(int dimension, MemorySegment memory, long offset) {
        DoubleVector sum = DoubleVector.zero(DOUBLES);
        int bound = DOUBLES.loopBound(dimension);
        for (int i = 0; i < bound; i += DOUBLES.length()) {
            DoubleVector items = doubles(memory, offset, i);
            sum = items.fma(items, sum);
        }
        return sum.reduceLanes(VectorOperators.ADD)
                + new ScalarKernels().squaredLength(dimension - bound, memory, offset + (long) Double.BYTES * bound);
    }
}
