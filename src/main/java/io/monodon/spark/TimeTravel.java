package io.monodon.spark;

import io.monodon.base.Bisection;
import io.monodon.base.ErrorCode;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.Versions;
import io.monodon.lance.table.commit.Tags;
import java.time.Instant;
import java.util.List;

/// Finds the version that `VERSION AS OF` or `TIMESTAMP AS OF` means.
final class TimeTravel {
    private TimeTravel() {}

    /// A number or a tag. Spark does not say whether it was quoted.
    static Snapshot named(Dataset dataset, String name) {
        if (!name.matches("\\d{1,18}")) {
            return dataset.tagged(name);
        }
        long number = Long.parseLong(name);
        Tags.Tag tag = dataset.tags().list().get(name);
        if (tag == null) {
            return dataset.at(number);
        }
        if ((tag.branch() != null || tag.version() != number)
                && dataset.versions().describe(number).isPresent()) {
            throw ErrorCode.INVALID_INPUT.error("'" + name + "' is both a version and the tag of another");
        }
        return dataset.tagged(name);
    }

    static Snapshot asOf(Dataset dataset, Instant time) {
        Versions versions = dataset.versions();
        List<Versions.Entry> all = versions.list();
        int later = Bisection.firstWhere(
                0, all.size(), at -> versions.committedAt(all.get(at)).isAfter(time));
        // After a gap, an expired version may have been the one.
        if (later == 0
                || (later < all.size()
                        && all.get(later).version() != all.get(later - 1).version() + 1)) {
            throw ErrorCode.VERSION_NOT_FOUND.error(
                    "The table had no version at " + time + ", or that version may have expired");
        }
        return dataset.at(all.get(later - 1).version());
    }
}
