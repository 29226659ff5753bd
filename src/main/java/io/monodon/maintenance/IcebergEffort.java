package io.monodon.maintenance;

import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;

/// How much of an Iceberg table a merge of its data files or manifests takes on.
enum IcebergEffort {
    /// On demand: all that can be merged.
    FULL,
    /// Under a policy: what is worth its writing.
    WORTHWHILE,
    /// While a writer waits for its reply: a little of that.
    BRIEF;

    static final int BRIEF_FILES = 256;
    static final long BRIEF_BYTES = 8 << 20;

    static IcebergEffort of(MaintenanceRun run) {
        return run.isAsked() ? FULL : WORTHWHILE;
    }

    /// The smallest files, as far as they are to be merged. Unasked, each is merged only with at least its own size of
    /// others, so that a row is rewritten a logarithmic number of times.
    <T> List<T> choose(List<T> files, ToLongFunction<T> size) {
        List<T> sorted = files.stream().sorted(Comparator.comparingLong(size)).toList();
        if (this == FULL) {
            return sorted;
        }
        int count = 0;
        long sum = 0;
        for (int i = 0; i < sorted.size(); i++) {
            long next = size.applyAsLong(sorted.get(i));
            if (this == BRIEF && (i == BRIEF_FILES || sum + next > BRIEF_BYTES)) {
                break;
            }
            count = next <= sum ? i + 1 : count;
            sum += next;
        }
        return sorted.subList(0, count);
    }
}
