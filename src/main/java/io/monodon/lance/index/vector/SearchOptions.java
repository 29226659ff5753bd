package io.monodon.lance.index.vector;

/// How hard to search an index. Zero leaves a number to the index.
///
/// @param minimumProbes the partitions to search in any case
/// @param maximumProbes the most partitions to search when those give too few rows
/// @param refineFactor how many candidates are measured exactly for each result
/// @param ef the width of the beam in a graph
/// @param bypass whether to use no index
/// @param indexedOnly whether to pass over rows that have not joined the index yet
public record SearchOptions(
        int minimumProbes, int maximumProbes, int refineFactor, int ef, boolean bypass, boolean indexedOnly) {
    public static final SearchOptions DEFAULT = new SearchOptions(0, 0, 0, 0, false, false);

    /// The SDK sends this many probes when its user chose none, so this one number may be raised.
    static final int USUAL_PROBES = 20;

    boolean fixesProbes() {
        return minimumProbes != 0 && minimumProbes != USUAL_PROBES;
    }

    boolean capsProbes() {
        return maximumProbes != 0 && maximumProbes != USUAL_PROBES;
    }

    boolean isTuned() {
        return fixesProbes() || capsProbes() || refineFactor != 0 || ef != 0;
    }
}
