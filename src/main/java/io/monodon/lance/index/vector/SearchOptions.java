package io.monodon.lance.index.vector;

import org.jspecify.annotations.Nullable;
/// How hard to search an index. Zero leaves a number to the search.
///
/// @param minimumProbes the partitions to search in any case
/// @param maximumProbes the most partitions to search
/// @param refineFactor how many candidates are measured exactly for each result
/// @param ef the width of the beam in a graph
/// @param bypass whether to use no index
/// @param indexedOnly whether to pass over large fragments that have not joined the index yet
/// @param chosenEffort counts for what the numbers leave to the search; null for what checks of the index have set

public record SearchOptions(
        int minimumProbes,
        int maximumProbes,
        int refineFactor,
        int ef,
        boolean bypass,
        boolean indexedOnly,
        @Nullable Effort chosenEffort) {
    public static final SearchOptions DEFAULT = new SearchOptions(0, 0, 0, 0, false, false);

    /// The SDK sends this many probes when its user chose none, so this one number may be raised.
    static final int USUAL_PROBES = 20;

    public SearchOptions(
            int minimumProbes, int maximumProbes, int refineFactor, int ef, boolean bypass, boolean indexedOnly) {
        this(minimumProbes, maximumProbes, refineFactor, ef, bypass, indexedOnly, null);
    }

    public Effort effort() {
        return chosenEffort == null ? Effort.USUAL : chosenEffort;
    }

    public SearchOptions with(Effort other) {
        return new SearchOptions(minimumProbes, maximumProbes, refineFactor, ef, bypass, indexedOnly, other);
    }

    int mostProbes(int partitions) {
        return capsProbes() ? Math.min(partitions, maximumProbes) : partitions;
    }

    boolean fixesProbes() {
        return minimumProbes != 0 && minimumProbes != USUAL_PROBES;
    }

    private boolean capsProbes() {
        return maximumProbes != 0 && maximumProbes != USUAL_PROBES;
    }

    /// Whether the caller chose any number, and so answers for the recall.
    public boolean isTuned() {
        return fixesProbes() || capsProbes() || refineFactor != 0 || ef != 0;
    }
}
