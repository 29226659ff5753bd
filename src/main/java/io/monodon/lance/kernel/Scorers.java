package io.monodon.lance.kernel;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;

/// Builds each metric, for each item type, from the kernels.
final class Scorers {
    /// Narrow items are widened to floats this many rows at a time, which stay in the first-level cache.
    private static final int WIDENED_ROWS = 4;

    private static final int[] IN_ORDER = {0, 1, 2, 3};

    private Scorers() {}

    static Scorer of(Kernels kernels, Metric metric, Element element, float[] query) {
        if (metric == Metric.HAMMING) {
            return hamming(query);
        }
        return switch (element) {
            case FLOAT32 -> floats(kernels, metric, query);
            case FLOAT64 -> doubles(kernels, metric, query);
            case FLOAT16, UINT8, INT8 -> {
                var rounded = new float[query.length];
                for (int i = 0; i < query.length; i++) {
                    rounded[i] = element == Element.FLOAT16
                            ? Float.float16ToFloat(Float.floatToFloat16(query[i]))
                            : (int) query[i];
                }
                yield new Widening(floats(kernels, metric, rounded), element, query.length);
            }
        };
    }

    private static double length(float[] query) {
        double sum = 0;
        for (float item : query) {
            sum += (double) item * item;
        }
        return Math.sqrt(sum);
    }

    private static Scorer floats(Kernels kernels, Metric metric, float[] query) {
        if (metric == Metric.L2) {
            return (rows, out) -> kernels.squaredDistances(query, rows, out);
        }
        float scale = metric == Metric.DOT ? 1 : (float) length(query);
        return (rows, out) -> {
            if (metric == Metric.DOT) {
                kernels.dots(query, rows, out);
            } else {
                kernels.projections(query, rows, out);
            }
            for (int row = 0; row < rows.count(); row++) {
                out[row] = metric == Metric.DOT ? 1 - out[row] : cosineDistance(out[row] / scale);
            }
        };
    }

    /// Rounding can take a cosine just past 1 or -1, and its distance out of a range that starts at 0.
    private static float cosineDistance(double cosine) {
        return (float) (1 - (Double.isFinite(cosine) ? Math.clamp(cosine, -1, 1) : cosine));
    }

    private static Scorer doubles(Kernels kernels, Metric metric, float[] narrow) {
        var query = new double[narrow.length];
        Arrays.setAll(query, i -> narrow[i]);
        double length = length(narrow);
        return (rows, out) -> {
            MemorySegment memory = rows.memory();
            for (int row = 0; row < rows.count(); row++) {
                long start = rows.start(row);
                out[row] = (float)
                        switch (metric) {
                            case DOT -> 1 - kernels.dot(query, memory, start);
                            case COSINE ->
                                cosineDistance(kernels.dot(query, memory, start)
                                        / length
                                        / Math.sqrt(kernels.squaredLength(query.length, memory, start)));
                            default -> kernels.squaredDistance(query, memory, start);
                        };
            }
        };
    }

    /// The JIT compiles the bit count to one instruction, so this needs no SIMD form.
    private static Scorer hamming(float[] query) {
        var bytes = ByteBuffer.allocate(query.length).order(LITTLE_ENDIAN);
        for (float item : query) {
            bytes.put((byte) (int) item);
        }
        var words = new long[query.length / Long.BYTES];
        bytes.rewind().asLongBuffer().get(words);
        return (rows, out) -> {
            for (int row = 0; row < rows.count(); row++) {
                long start = rows.start(row);
                int bits = 0;
                for (int i = 0; i < words.length; i++) {
                    bits += Long.bitCount(
                            words[i] ^ rows.memory().get(ValueLayout.JAVA_LONG_UNALIGNED, start + 8L * i));
                }
                for (int i = words.length * Long.BYTES; i < query.length; i++) {
                    bits += Integer.bitCount(
                            (bytes.get(i) ^ rows.memory().get(ValueLayout.JAVA_BYTE, start + i)) & 0xFF);
                }
                out[row] = bits;
            }
        };
    }

    /// Scores narrow items as floats. The conversions run over arrays, where the JIT vectorizes them.
    private static final class Widening implements Scorer {
        private final Scorer floats;
        private final Element element;
        private final short[] halves;
        private final byte[] bytes;
        private final float[] wide;
        private final MemorySegment block;
        private final float[] scores = new float[WIDENED_ROWS];

        Widening(Scorer floats, Element element, int dimension) {
            this.floats = floats;
            this.element = element;
            halves = new short[dimension];
            bytes = new byte[dimension];
            wide = new float[dimension];
            block = Arena.ofAuto().allocate(ValueLayout.JAVA_FLOAT, (long) WIDENED_ROWS * dimension);
        }

        @Override
        public void score(Rows rows, float[] out) {
            long stride = (long) Float.BYTES * wide.length;
            for (int first = 0; first < rows.count(); first += WIDENED_ROWS) {
                int count = Math.min(WIDENED_ROWS, rows.count() - first);
                for (int row = 0; row < count; row++) {
                    widen(rows.memory(), rows.start(first + row));
                    MemorySegment.copy(wide, 0, block, ValueLayout.JAVA_FLOAT, row * stride, wide.length);
                }
                floats.score(new Rows(block, stride, IN_ORDER, count), scores);
                System.arraycopy(scores, 0, out, first, count);
            }
        }

        private void widen(MemorySegment memory, long start) {
            if (element == Element.FLOAT16) {
                MemorySegment.copy(memory, ValueLayout.JAVA_SHORT_UNALIGNED, start, halves, 0, halves.length);
                for (int i = 0; i < wide.length; i++) {
                    wide[i] = Float.float16ToFloat(halves[i]);
                }
            } else {
                MemorySegment.copy(memory, ValueLayout.JAVA_BYTE, start, bytes, 0, bytes.length);
                int mask = element == Element.UINT8 ? 0xFF : -1;
                for (int i = 0; i < wide.length; i++) {
                    wide[i] = bytes[i] & mask;
                }
            }
        }
    }
}
