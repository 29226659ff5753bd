package io.monodon.maintenance;

import io.monodon.jobs.Claim;
import io.monodon.lance.dataset.Indexes;

/// Reports one part of a job's work, and fences its commits.
///
/// @param from the share of the job that is done when the part begins
record Progress(Claim claim, double from, double width) implements Indexes.Watcher {
    static Progress of(Claim claim) {
        return new Progress(claim, 0, 1);
    }

    /// One of `count` equal parts of this one, which begins now.
    Progress part(int index, int count) {
        var part = new Progress(claim, from + width * index / count, width / count);
        part.progress(0);
        return part;
    }

    @Override
    public void progress(double share) {
        claim.report(from + width * share);
    }

    @Override
    public void beforeCommit() {
        claim.beginCommit();
    }
}
