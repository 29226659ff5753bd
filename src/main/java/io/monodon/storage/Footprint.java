package io.monodon.storage;

import java.util.Collection;

/// What a table's own folders hold. A file counts once, under the first of `live` to `history` that needs it. The rest
/// of `stored` is needed by no version.
///
/// @param rows those of the newest version of main
/// @param live the files of that version, with its indexes and metadata
public record Footprint(
        Size stored, long rows, Size live, long tagBytes, long branchBytes, long cloneBytes, long historyBytes) {
    public record Size(long files, long bytes) {
        public static final Size NONE = new Size(0, 0);

        public static Size of(Collection<ObjectInfo> files) {
            return new Size(
                    files.size(), files.stream().mapToLong(ObjectInfo::size).sum());
        }
    }

    /// Of files whose use is not known.
    public static Footprint of(Size stored) {
        return new Footprint(stored, 0, Size.NONE, 0, 0, 0, 0);
    }
}
