package io.monodon.maintenance;

import io.monodon.base.Progress;
import io.monodon.derive.source.StoredVersion;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/// One table's part in an [ErasureWalk], whose steps come in the order of these methods.
interface Erasable {
    StoredVersion latest();

    /// All the versions that it keeps, the newest first.
    Stream<StoredVersion> history();

    /// Whether any version may hold the rows, in its data or in what describes that.
    boolean holds(RowTrace trace);

    /// Takes the erased rows out of the newest version.
    void delete(RowTrace trace, Progress progress);

    /// Once all earlier work has ended, makes a version that has no file with their bytes.
    void rewrite(Progress progress);

    /// Expires the versions before that one, as far as nothing holds them.
    void expire(Progress progress, Counts removed);

    /// Once all earlier work has ended again, deletes the files that no version needs, and what writes that
    /// died before a time have left.
    void sweep(Instant before, Counts removed);

    /// The tags, branches and the like that keep the rows, or would.
    Set<String> blockers(RowTrace trace);

    /// The paths of the files from before a time that no version names, and that may hold rows.
    List<String> uncommitted(Instant before);
}
