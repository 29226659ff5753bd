package io.monodon.lance.kernel;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/// Plain loops: the fallback, and the reference that the SIMD kernels are tested against.
final class ScalarKernels implements Kernels {
    @Override
    public void squaredDistances(float[] query, Rows rows, float[] out) {
        for (int row = 0; row < rows.count(); row++) {
            out[row] = squaredDistance(query, 0, rows.memory(), rows.start(row));
        }
    }

    @Override
    public void dots(float[] query, Rows rows, float[] out) {
        for (int row = 0; row < rows.count(); row++) {
            out[row] = dot(query, 0, rows.memory(), rows.start(row));
        }
    }

    @Override
    public void projections(float[] query, Rows rows, float[] out) {
        dots(query, rows, out);
        for (int row = 0; row < rows.count(); row++) {
            out[row] /= (float) Math.sqrt(squaredLength(0, query.length, rows.memory(), rows.start(row)));
        }
    }

    /// The part of the sum from item `from` on, which is also the tail of a SIMD loop.
    static float squaredDistance(float[] query, int from, MemorySegment memory, long offset) {
        float sum = 0;
        for (int i = from; i < query.length; i++) {
            float difference = query[i] - floatAt(memory, offset, i);
            sum += difference * difference;
        }
        return sum;
    }

    static float dot(float[] query, int from, MemorySegment memory, long offset) {
        float sum = 0;
        for (int i = from; i < query.length; i++) {
            sum += query[i] * floatAt(memory, offset, i);
        }
        return sum;
    }

    static float squaredLength(int from, int to, MemorySegment memory, long offset) {
        float sum = 0;
        for (int i = from; i < to; i++) {
            float item = floatAt(memory, offset, i);
            sum += item * item;
        }
        return sum;
    }

    @Override
    public double squaredDistance(double[] query, MemorySegment memory, long offset) {
        return squaredDistance(query, 0, memory, offset);
    }

    static double squaredDistance(double[] query, int from, MemorySegment memory, long offset) {
        double sum = 0;
        for (int i = from; i < query.length; i++) {
            double difference = query[i] - doubleAt(memory, offset, i);
            sum += difference * difference;
        }
        return sum;
    }

    @Override
    public double dot(double[] query, MemorySegment memory, long offset) {
        return dot(query, 0, memory, offset);
    }

    static double dot(double[] query, int from, MemorySegment memory, long offset) {
        double sum = 0;
        for (int i = from; i < query.length; i++) {
            sum += query[i] * doubleAt(memory, offset, i);
        }
        return sum;
    }

    @Override
    public double squaredLength(int dimension, MemorySegment memory, long offset) {
        double sum = 0;
        for (int i = 0; i < dimension; i++) {
            double item = doubleAt(memory, offset, i);
            sum += item * item;
        }
        return sum;
    }

    private static float floatAt(MemorySegment memory, long offset, int index) {
        return memory.get(ValueLayout.JAVA_FLOAT_UNALIGNED, offset + (long) Float.BYTES * index);
    }

    private static double doubleAt(MemorySegment memory, long offset, int index) {
        return memory.get(ValueLayout.JAVA_DOUBLE_UNALIGNED, offset + (long) Double.BYTES * index);
    }
}
