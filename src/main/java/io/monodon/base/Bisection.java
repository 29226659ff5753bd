package io.monodon.base;

import java.util.function.IntPredicate;

/// Binary search by a condition.
public final class Bisection {
    private Bisection() {}

    /// The first number below `to` for which the condition holds, or `to`. It must hold for all later ones too.
    public static int firstWhere(int from, int to, IntPredicate holds) {
        int low = from;
        for (int high = to; low < high; ) {
            int middle = (low + high) >>> 1;
            if (holds.test(middle)) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
