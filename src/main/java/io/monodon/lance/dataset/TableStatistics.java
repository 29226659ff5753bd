package io.monodon.lance.dataset;

import io.monodon.lance.proto.TableProto.IndexSegment;
import io.monodon.lance.table.IndexUpkeep;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import io.monodon.storage.ObjectInfo;
import java.util.Arrays;

/// The size of one version, from its manifest.
///
/// @param lengths the live rows of each fragment, ascending
public record TableStatistics(long bytes, long rows, long indexes, int[] lengths) {
    /// LanceDB's line between small fragments and others.
    private static final int SMALL_ROWS = 100_000;

    public static TableStatistics of(Snapshot snapshot) {
        long bytes = snapshot.fragments().stream()
                .flatMap(fragment -> fragment.stored().getFilesList().stream())
                .mapToLong(file -> file.getSize() > 0
                        ? file.getSize()
                        : snapshot.folderOf(file)
                                .stat(file.getPath())
                                .map(ObjectInfo::size)
                                .orElse(0L))
                .sum();
        long indexes = snapshot.manifest().indexes().stream()
                .filter(index -> !IndexUpkeep.isInternal(index))
                .map(IndexSegment::getName)
                .distinct()
                .count();
        return new TableStatistics(
                bytes,
                snapshot.rowCount(),
                indexes,
                snapshot.fragments().stream()
                        .mapToInt(TableFragment::liveRows)
                        .sorted()
                        .toArray());
    }

    public int fragments() {
        return lengths.length;
    }

    public long smallFragments() {
        return Arrays.stream(lengths).filter(length -> length < SMALL_ROWS).count();
    }

    /// The length of the fragment at this percentile.
    public int fragmentRows(int percent) {
        return lengths.length == 0
                ? 0
                : lengths[Math.min(lengths.length - 1, (int) ((long) lengths.length * percent / 100))];
    }
}
