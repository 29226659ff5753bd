package io.monodon.derive.diff;

import static java.util.Objects.requireNonNull;

import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// How one column differs between two versions.
///
/// @param before null for one that was added
/// @param after null for one that was dropped
public record ColumnChange(
        Change change, @Nullable Field before, @Nullable Field after) {
    public enum Change {
        ADDED,
        DROPPED,
        RENAMED,
        /// It has another type or nullability, into which every earlier value fits.
        WIDENED,
        /// It has a type that earlier values may not fit, so it counts as dropped and added again.
        REPLACED
    }

    /// The column's latest name.
    public String name() {
        return requireNonNull(after == null ? before : after).getName();
    }
}
