package io.monodon.derive.merge;

import io.monodon.derive.source.SourceVersion;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// How a merge is to go.
///
/// @param winner whose form stands of a row that both sides have changed; null to fail there
/// @param checks is given the table as it would be, and says which checks that fails; null if there are none
public record MergeOptions(
        @Nullable Side winner,
        boolean dryRun,
        @Nullable Function<SourceVersion, List<MergeReport.FailedCheck>> checks) {
    public enum Side {
        MAIN,
        BRANCH
    }

    /// A dry run writes files only for its checks to read.
    public boolean writes() {
        return !dryRun || checks != null;
    }

    public List<MergeReport.FailedCheck> check(Supplier<SourceVersion> merged) {
        return checks == null ? List.of() : checks.apply(merged.get());
    }
}
