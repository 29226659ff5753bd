package io.monodon.base;

/// Hears how far some work has come, and has the last word before it commits. Between those calls, work stops by its
/// [Cancellation].
public interface Progress {
    Progress NONE = new Progress() {};

    /// The share of the work that is done, from 0 to 1.
    default void report(double share) {}

    /// The last chance to stop a commit, by throwing.
    default void beforeCommit() {}

    /// The progress of a part of the work, which takes it from the share `from` to the share `to`.
    default Progress between(double from, double to) {
        Progress whole = this;
        return new Progress() {
            @Override
            public void report(double share) {
                whole.report(from + (to - from) * share);
            }

            @Override
            public void beforeCommit() {
                whole.beforeCommit();
            }
        };
    }

    /// One of `count` equal parts, which begins now.
    default Progress part(int index, int count) {
        Progress part = between((double) index / count, (index + 1.0) / count);
        part.report(0);
        return part;
    }
}
