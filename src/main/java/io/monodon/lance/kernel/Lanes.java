package io.monodon.lance.kernel;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/// The steps of SIMD loops that take or give vectors. One that is not inlined puts its vectors on the heap, which
/// slows its loop several times, so the launcher has the JIT inline all of this class.
final class Lanes {
    static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
    static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
    static final int LANES = FLOATS.length();

    private static final VectorShuffle<Float> ACROSS_1 = across(1);
    private static final VectorShuffle<Float> ACROSS_2 = across(2);
    private static final VectorShuffle<Float> ACROSS_4 = across(4);
    private static final VectorShuffle<Float> ACROSS_8 = across(8);

    private Lanes() {}

    private static VectorShuffle<Float> across(int lanes) {
        return VectorShuffle.fromOp(FLOATS, lane -> (lane ^ lanes) % LANES);
    }

    /// Adds the lanes in one fixed order. That of `reduceLanes` changes once the JIT compiles it, and with it a
    /// distance's last bit, so that equal vectors would not tie.
    static float total(FloatVector lanes) {
        FloatVector sum = lanes.add(lanes.rearrange(ACROSS_1));
        sum = sum.add(sum.rearrange(ACROSS_2));
        if (LANES > 4) {
            sum = sum.add(sum.rearrange(ACROSS_4));
        }
        if (LANES > 8) {
            sum = sum.add(sum.rearrange(ACROSS_8));
        }
        return sum.lane(0);
    }

    static FloatVector floats(MemorySegment memory, long start, int index) {
        return FloatVector.fromMemorySegment(FLOATS, memory, start + (long) Float.BYTES * index, LITTLE_ENDIAN);
    }

    static DoubleVector doubles(MemorySegment memory, long start, int index) {
        return DoubleVector.fromMemorySegment(DOUBLES, memory, start + (long) Double.BYTES * index, LITTLE_ENDIAN);
    }

    static FloatVector gaps(float[] bias, float[] products, int from, int i) {
        return FloatVector.fromArray(FLOATS, bias, i).sub(FloatVector.fromArray(FLOATS, products, from + i));
    }

    static FloatVector real(IntVector whole) {
        return (FloatVector) whole.convertShape(VectorOperators.I2F, FLOATS, 0);
    }

    static void mix(FloatVector left, FloatVector right, float[] items, int at, int gap) {
        left.add(right).intoArray(items, at);
        left.sub(right).intoArray(items, at + gap);
    }
}
