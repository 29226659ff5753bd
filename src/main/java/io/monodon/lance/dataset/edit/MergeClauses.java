package io.monodon.lance.dataset.edit;

import io.monodon.base.ErrorCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a merge-insert does with its source rows and the table's rows, matched on equal keys. A null key matches
/// nothing.
///
/// @param on the key's columns
/// @param updateMatched whether a matched row takes the source's values, keeping its own in columns that the
///     source lacks
/// @param updateFilter which matched rows do so, in terms of `source.x` and `target.x`; null for all
/// @param insertUnmatched whether source rows without a match are inserted
/// @param deleteMissing whether the table's rows without a match are deleted
/// @param deleteFilter which of those are; null for all
public record MergeClauses(
        List<String> on,
        boolean updateMatched,
        @Nullable String updateFilter,
        boolean insertUnmatched,
        boolean deleteMissing,
        @Nullable String deleteFilter) {
    public MergeClauses {
        if (on.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("A merge needs at least one column to match on");
        }
        if (!updateMatched && !insertUnmatched && !deleteMissing) {
            throw ErrorCode.INVALID_INPUT.error("A merge needs a clause that updates, inserts or deletes");
        }
        on = List.copyOf(on);
    }
}
