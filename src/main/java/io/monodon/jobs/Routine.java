package io.monodon.jobs;

import java.util.Locale;
import java.util.UUID;

/// The maintenance that the server asks of itself. A table has at most one waiting job of each.
public enum Routine {
    /// Merges small fragments once they are many. It has slots of its own, so that no long job lets a manifest grow.
    MERGE,
    /// Compaction and indexing, which the database asks for with each commit.
    OPTIMIZE,
    /// Every step, now and then.
    CLEANUP,
    /// Deletes the files that an earlier cleanup freed, but could not wait for.
    SWEEP;

    public static final String KIND = "maintain";

    public Job.Key key(UUID table) {
        return new Job.Key(table, KIND, subject());
    }

    public boolean is(Job job) {
        return job.kind().equals(KIND) && job.spec().equals(spec());
    }

    public boolean followsCommits() {
        return this == MERGE || this == OPTIMIZE;
    }

    public String subject() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String spec() {
        return "{\"routine\": \"" + subject() + "\"}";
    }
}
