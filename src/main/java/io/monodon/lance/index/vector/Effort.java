package io.monodon.lance.index.vector;

import io.monodon.base.ErrorCode;
/// How sure a search must be of its result before it stops.
///
/// @param level from 0; each further one allows a quarter of the misses, and looks at twice as much before it judges

public record Effort(int level) {
    private static final int HIGHEST = 4;

    public static final Effort USUAL = new Effort(0);

    /// At this level no index is used.
    public static final Effort EXACT = new Effort(HIGHEST);

    public Effort {
        if (level < 0 || level > HIGHEST) {
            throw ErrorCode.INVALID_INPUT.error("'effort' must be from 0 to " + HIGHEST + ", not " + level);
        }
    }

    /// The share of the true neighbours that a search may expect to miss. Each stage weighs it by how far its own
    /// forecast was found to overstate.
    double misses() {
        return 0.01 / (1 << (2 * level));
    }

    int scale(int least) {
        return least << level;
    }
}
