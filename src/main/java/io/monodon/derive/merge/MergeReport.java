package io.monodon.derive.merge;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.derive.diff.RowChanges;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// What a merge has done, would do, or was stopped by. Versions are text, since a snapshot id does not fit a JavaScript
/// number.
///
/// @param version the one that it has made on main
/// @param conflicts the first of `conflictCount`
public record MergeReport(
        Status status,
        Versions read,
        @Nullable String version,
        RowChanges.Counts counts,
        List<String> addedColumns,
        long conflictCount,
        List<Conflict> conflicts,
        List<Refusal> refusals,
        List<FailedCheck> failedChecks) {
    public enum Status {
        MERGED,
        /// Nothing stands in its way, but it has not committed.
        READY,
        /// Main has all that the branch has changed.
        UP_TO_DATE,
        REFUSED,
        CONFLICTS,
        CHECKS_FAILED
    }

    /// @param base where the branch began
    public record Versions(String base, String main, String branch) {
        public Versions(long base, long main, long branch) {
            this(Long.toString(base), Long.toString(main), Long.toString(branch));
        }
    }

    public enum Edit {
        INSERT,
        UPDATE,
        DELETE
    }

    /// @param row its short values when the branch began, or for two inserts those on the branch
    public record Conflict(Edit main, Edit branch, JsonNode row) {}

    public record Refusal(Reason reason, String message) {
        public enum Reason {
            NOT_FROM_MAIN,
            MERGED_BEFORE,
            COLUMN_DROPPED,
            COLUMN_CHANGED,
            NO_ROW_IDS
        }

        public static Refusal mergedBefore() {
            return new Refusal(
                    Reason.MERGED_BEFORE, "Another version of the branch has been merged; make a new branch from main");
        }
    }

    /// @param check its number, from 1
    public record FailedCheck(int check, String message) {}

    /// For a merge that has not come to its rows.
    public static MergeReport without(Versions read, List<Refusal> refusals) {
        return new MergeReport(
                refusals.isEmpty() ? Status.UP_TO_DATE : Status.REFUSED,
                read,
                null,
                new RowChanges.Counts(0, 0, 0),
                List.of(),
                0,
                List.of(),
                refusals,
                List.of());
    }

    public MergeReport checked(List<FailedCheck> failed) {
        return then(failed.isEmpty() ? status : Status.CHECKS_FAILED, null, failed);
    }

    public MergeReport merged(long made) {
        return then(Status.MERGED, Long.toString(made), List.of());
    }

    private MergeReport then(Status next, @Nullable String made, List<FailedCheck> failed) {
        return new MergeReport(next, read, made, counts, addedColumns, conflictCount, conflicts, refusals, failed);
    }

    /// Why it cannot commit, if it cannot.
    public Optional<String> obstacle() {
        return switch (status) {
            case MERGED, READY, UP_TO_DATE -> Optional.empty();
            case REFUSED -> Optional.of(refusals.stream().map(Refusal::message).collect(Collectors.joining(". ")));
            case CONFLICTS ->
                Optional.of("Main and the branch have both changed %d row%s; say which side wins with 'on_conflict'"
                        .formatted(conflictCount, conflictCount == 1 ? "" : "s"));
            case CHECKS_FAILED ->
                Optional.of(failedChecks.stream()
                        .map(failed -> "Check " + failed.check + " " + failed.message)
                        .collect(Collectors.joining(". ")));
        };
    }
}
