package io.monodon.lance.index.vector;

import java.util.function.IntToDoubleFunction;

/// Learns, within one search, how a distance follows from a hint that is cheap to know: a row's from its code, or that
/// of a partition's nearest row from its centroid. It fits a line, and expects errors like those that it has seen.
final class DistanceRegression {
    private int count;
    private double meanHint;
    private double meanDistance;

    /// Sums of the products of deviations from the means.
    private double hintSquares;
    private double distanceSquares;
    private double products;

    void add(double hint, double distance) {
        if (!Double.isFinite(hint) || !Double.isFinite(distance)) {
            return;
        }
        count++;
        double hintGap = hint - meanHint;
        double distanceGap = distance - meanDistance;
        meanHint += hintGap / count;
        meanDistance += distanceGap / count;
        hintSquares += hintGap * (hint - meanHint);
        distanceSquares += distanceGap * (distance - meanDistance);
        products += hintGap * (distance - meanDistance);
    }

    int count() {
        return count;
    }

    private double slope() {
        return hintSquares > 0 ? Math.max(0, products / hintSquares) : 0;
    }

    /// That of the distances about the line.
    double variance() {
        return Math.max(0, distanceSquares - slope() * products) / Math.max(1, count - 2);
    }

    /// How far to go in a list of ascending hints, of which those before `from` are done, so that no more than
    /// `misses` of the rest are expected to come below `bar`.
    ///
    /// @param variance that of the errors to expect, which is usually [#variance]
    int reach(IntToDoubleFunction hints, int from, int size, double bar, double variance, double misses) {
        if (count < 3 || bar == Double.POSITIVE_INFINITY) {
            return size;
        }
        double slope = slope();
        double expected = 0;
        for (int end = size; end > from; end--) {
            double gap = hints.applyAsDouble(end - 1) - meanHint;
            // The line is the less certain, the farther a hint lies from those that it was fitted to.
            double doubt = 1 + 1.0 / count + (hintSquares > 0 ? gap * gap / hintSquares : 0);
            expected += chance(meanDistance + slope * gap - bar, Math.sqrt(variance * doubt));
            if (expected > misses) {
                return end;
            }
        }
        return from;
    }

    /// The chance that an error undoes a lead. Its tail is heavier than the normal one, as those of real errors are.
    private static double chance(double lead, double deviation) {
        if (!(deviation > 0)) {
            return lead < 0 ? 1 : 0;
        }
        double score = lead / deviation;
        return score > 10 ? 0 : 1 / (1 + Math.exp(score * (1.5 + 0.1 * Math.abs(score))));
    }
}
