package io.monodon.derive.source;

import io.monodon.base.Execution;
import java.util.Set;
import org.roaringbitmap.RoaringBitmap;

/// A version with the rows that its files still hold after they were deleted, which only upkeep may see.
public interface StoredVersion extends SourceVersion {
    /// The part with its deleted rows back.
    Part undeleted(Part part);

    /// Equal for parts of any versions that hold the same values under the same names, deleted or not.
    Object contentOf(Part part);

    /// The positions of the rows, deleted or not, that a filter keeps.
    RoaringBitmap matching(Part part, String filter, Execution execution);

    /// The top-level columns that a filter reads. Fails if it cannot be applied to this version.
    Set<String> columnsOf(String filter);
}
