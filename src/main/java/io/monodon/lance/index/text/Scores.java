package io.monodon.lance.index.text;

import io.monodon.lance.table.rowids.RowAddress;
import java.util.Arrays;
import java.util.List;

/// Rows in ascending order, each with a score.
public record Scores(long[] rows, float[] values) {
    static final Scores NONE = new Scores(new long[0], new float[0]);

    /// Which rows a combination keeps, and how it scores those that are on both sides.
    enum Rule {
        EITHER(true, true, true),
        BEST(true, true, true),
        BOTH(false, true, false),
        LEFT(true, true, false),
        ONLY_LEFT(true, false, false);

        private final boolean left;
        private final boolean both;
        private final boolean right;

        Rule(boolean left, boolean both, boolean right) {
            this.left = left;
            this.both = both;
            this.right = right;
        }
    }

    public int size() {
        return rows.length;
    }

    /// Combines halves, so that many inputs take no more than a logarithm's worth of passes.
    static Scores combine(List<Scores> all, Rule rule) {
        if (all.size() <= 1) {
            return all.isEmpty() ? NONE : all.getFirst();
        }
        int half = all.size() / 2;
        return combine(all.subList(0, half), rule).with(combine(all.subList(half, all.size()), rule), rule);
    }

    Scores with(Scores other, Rule rule) {
        if (other.size() == 0 || size() == 0) {
            return other.size() == 0 ? (rule.left ? this : NONE) : (rule.right ? other : NONE);
        }
        var keptRows = new long[size() + (rule.right ? other.size() : 0)];
        var kept = new float[keptRows.length];
        int count = 0;
        for (int i = 0, j = 0; i < size() || j < other.size(); ) {
            int order = i == size() ? 1 : j == other.size() ? -1 : Long.compare(rows[i], other.rows[j]);
            if (order < 0 ? rule.left : order > 0 ? rule.right : rule.both) {
                keptRows[count] = order > 0 ? other.rows[j] : rows[i];
                float score = order > 0 ? other.values[j] : values[i];
                if (order == 0) {
                    score = rule == Rule.BEST ? Math.max(score, other.values[j]) : score + other.values[j];
                }
                kept[count++] = score;
            }
            i += order <= 0 ? 1 : 0;
            j += order >= 0 ? 1 : 0;
        }
        return new Scores(Arrays.copyOf(keptRows, count), Arrays.copyOf(kept, count));
    }

    Scores times(float factor) {
        if (factor == 1) {
            return this;
        }
        var scaled = new float[size()];
        for (int i = 0; i < scaled.length; i++) {
            scaled[i] = values[i] * factor;
        }
        return new Scores(rows, scaled);
    }

    /// The same scores under the rows' addresses, without the rows that have none.
    Scores at(long[] addresses) {
        var sorted = new long[addresses.length];
        var kept = new float[addresses.length];
        int count = 0;
        boolean ascending = true;
        for (int i = 0; i < addresses.length; i++) {
            if (addresses[i] != RowAddress.NONE) {
                ascending &= count == 0 || sorted[count - 1] < addresses[i];
                sorted[count] = addresses[i];
                kept[count++] = values[i];
            }
        }
        if (!ascending) {
            sorted = Arrays.stream(sorted, 0, count).sorted().distinct().toArray();
            count = sorted.length;
            for (int i = 0; i < addresses.length; i++) {
                if (addresses[i] != RowAddress.NONE) {
                    kept[Arrays.binarySearch(sorted, addresses[i])] = values[i];
                }
            }
        }
        return new Scores(Arrays.copyOf(sorted, count), Arrays.copyOf(kept, count));
    }
}
