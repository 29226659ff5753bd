package io.monodon.lance.query;

import io.monodon.base.ErrorCode;
import java.util.Arrays;

/// How a hybrid search makes one ranking of a vector's and a text's. A row scores the sum of its two shares, and has
/// no share in a ranking that lacks it.
///
/// @param vectorWeight from 0 to 1; the text's weight is the rest
public record Fusion(Method method, double vectorWeight) {
    public static final Fusion DEFAULT = new Fusion(Method.RRF, 0.5);

    /// Damps the lead of the first few ranks. Cormack, Clarke and Büttcher chose it, and it has become the custom.
    private static final int RANK_OFFSET = 60;

    public enum Method {
        /// Reciprocal rank fusion. At equal weights a share is 1 / (60 + rank), with ranks counted from 1.
        RRF,
        /// A share is the distance or score, scaled so that the ranking's best has 1 and its worst 0.
        WEIGHTED
    }

    public Fusion {
        if (!(vectorWeight >= 0 && vectorWeight <= 1)) {
            throw ErrorCode.INVALID_INPUT.error("The vector's weight must be from 0 to 1, but it is " + vectorWeight);
        }
    }

    /// The unweighted share of each row of a ranking, from its distances or scores, best first.
    double[] shares(float[] measures) {
        var shares = new double[measures.length];
        Arrays.setAll(shares, rank -> switch (method) {
            case RRF -> 2.0 / (RANK_OFFSET + rank + 1);
            case WEIGHTED -> scaled(measures[rank], measures[0], measures[measures.length - 1]);
        });
        return shares;
    }

    private static double scaled(float measure, float best, float worst) {
        double span = finite(best) - finite(worst);
        return span == 0 ? 1 : (finite(measure) - finite(worst)) / span;
    }

    private static double finite(float measure) {
        return Math.clamp(measure, -Float.MAX_VALUE, Float.MAX_VALUE);
    }
}
