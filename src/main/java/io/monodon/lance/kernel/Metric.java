package io.monodon.lance.kernel;

import io.monodon.base.ErrorCode;
import java.util.Locale;

/// A distance between vectors, defined as Lance defines it. Smaller is nearer.
public enum Metric {
    /// The squared Euclidean distance.
    L2,
    /// One minus the cosine of the angle. It is NaN when either vector is zero.
    COSINE,
    /// One minus the dot product.
    DOT,
    /// The number of bits that differ.
    HAMMING;

    public static Metric parse(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "l2", "euclidean" -> L2;
            case "cosine" -> COSINE;
            case "dot" -> DOT;
            case "hamming" -> HAMMING;
            default ->
                throw ErrorCode.INVALID_INPUT.error(
                        "The distance type '" + name + "' is unknown; use l2, cosine, dot or hamming");
        };
    }

    /// The name that the protocols use.
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
