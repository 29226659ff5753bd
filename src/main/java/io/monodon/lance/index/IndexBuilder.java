package io.monodon.lance.index;

import com.google.protobuf.Any;
import io.monodon.base.Execution;
import io.monodon.storage.ObjectInfo;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/// Builds the indexes of some kinds, and knows their segments again.
public interface IndexBuilder {
    Set<IndexKind> kinds();

    /// Fails if the parameters are wrong or the column cannot have this index. It reads no rows.
    void check(IndexRequest request, IndexedColumn column);

    /// Writes a segment's files. There may be few rows, or none. After a failure the caller deletes the folder.
    Built build(SegmentBuild build);

    /// A request that builds more segments like this one. Empty if the segment is not of this builder's kinds.
    Optional<IndexRequest> recover(Segment segment);

    /// Those of an index's segments that should be built again although their rows have not changed.
    default List<Segment> outdated(List<Segment> segments) {
        return List.of();
    }

    /// Loads into the cache what searches of a segment share. That is at least its open files, with their metadata.
    default void prewarm(Segment segment, Execution execution) {
        for (ObjectInfo file : segment.folder().list("")) {
            execution.cancellation().check();
            segment.open(file.path()).close();
        }
    }

    /// Thrown by a build whose segment could not serve beside its siblings, so that all are rebuilt as one.
    final class UnlikeSiblings extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /// What the manifest records of a new segment, besides its files.
    record Built(Any details, int formatVersion) {}
}
