package io.monodon.lance.index.text;

import java.util.HashSet;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.LongPredicate;

/// The score that a row needs to be among the best `k` that a search allows. It rises as rows are found.
final class Cutoff {
    /// Sums and bounds are rounded, so a row this close to the cutoff may still tie.
    private static final float SLACK = 1 - 1e-4f;

    private final long k;
    private final LongPredicate allowed;
    private final PriorityQueue<Float> best = new PriorityQueue<>();
    /// Another writer's index may hold a row twice.
    private final Set<Long> counted = new HashSet<>();

    private float least;

    Cutoff(long k, LongPredicate allowed) {
        this.k = k;
        this.allowed = allowed;
    }

    /// One that never rises, for a clause whose scores go into a sum.
    Cutoff unlimited() {
        return new Cutoff(Long.MAX_VALUE, allowed);
    }

    /// One that starts again, for another column.
    Cutoff fresh() {
        return new Cutoff(k, allowed);
    }

    float least() {
        return least;
    }

    /// Whether a live row may be among the best.
    boolean admit(long address, float score) {
        if (score < least || !allowed.test(address)) {
            return false;
        }
        if (k < Integer.MAX_VALUE && (best.size() < k || score > best.element()) && counted.add(address)) {
            best.add(score);
            if (best.size() > k) {
                best.remove();
            }
            least = best.size() == k ? SLACK * best.element() : 0;
        }
        return true;
    }
}
