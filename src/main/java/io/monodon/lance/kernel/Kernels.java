package io.monodon.lance.kernel;

import java.lang.foreign.MemorySegment;

/// The inner loops of a search. Each writes one result a row, from `out[0]` on. A row's result does not depend on
/// its neighbours, so equal vectors always tie.
interface Kernels {
    /// The fastest kernels that this machine runs.
    Kernels BEST = choose();

    private static Kernels choose() {
        String lack;
        if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
            lack = "the JVM was started without --add-modules jdk.incubator.vector";
        } else if (!SimdKernels.isFast()) {
            lack = "the JVM lacks SIMD registers, fused multiply-add or its optimizing compiler";
        } else {
            return new SimdKernels();
        }
        System.getLogger(Kernels.class.getName()).log(System.Logger.Level.WARNING, "Vector search is scalar: " + lack);
        return new ScalarKernels();
    }

    void squaredDistances(float[] query, Rows rows, float[] out);

    void dots(float[] query, Rows rows, float[] out);

    /// Dot products, each divided by the length of its row.
    void projections(float[] query, Rows rows, float[] out);

    double squaredDistance(double[] query, MemorySegment memory, long offset);

    double dot(double[] query, MemorySegment memory, long offset);

    double squaredLength(int dimension, MemorySegment memory, long offset);
}
