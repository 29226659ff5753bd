package io.monodon.maintenance;

import io.monodon.base.Cancellation;
import io.monodon.storage.Footprint;
import io.monodon.storage.ObjectInfo;
import io.monodon.tables.iceberg.IcebergTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.io.CloseableIterable;

/// Finds what keeps each file of an Iceberg table, by the rules that [IcebergCleanup] deletes by.
final class IcebergFootprint {
    private final IcebergTable table;
    private final IcebergFiles files;
    private final List<ObjectInfo> stored;
    private final Map<String, List<ObjectInfo>> unclaimed;

    IcebergFootprint(IcebergTable table, Cancellation cancellation) {
        this.table = table;
        files = new IcebergFiles(table, cancellation);
        stored = table.folders().stream()
                .flatMap(folder -> folder.list("").stream())
                .toList();
        unclaimed = stored.stream()
                .collect(Collectors.groupingBy(
                        file -> IcebergFiles.nameOf(file.path()), HashMap::new, Collectors.toList()));
    }

    Footprint measure() {
        Footprint.Size earlierMetadata = claim(table.metadata().previousFiles().stream()
                .map(previous -> IcebergFiles.nameOf(previous.file()))
                .toList());
        Footprint.Size live = claimHeads((name, _) -> name.equals(SnapshotRef.MAIN_BRANCH));
        Footprint.Size tags = claimHeads((_, ref) -> ref.isTag());
        Footprint.Size branches = claimHeads((_, ref) -> ref.isBranch());
        Footprint.Size snapshots = claim(files.namesNeeded(Set.of()));
        return new Footprint(
                Footprint.Size.of(stored),
                rows(),
                live,
                tags.bytes(),
                branches.bytes(),
                0,
                snapshots.bytes() + earlierMetadata.bytes());
    }

    private Footprint.Size claimHeads(BiPredicate<String, SnapshotRef> which) {
        Set<Long> others = table.metadata().snapshots().stream()
                .map(Snapshot::snapshotId)
                .collect(Collectors.toCollection(HashSet::new));
        table.metadata().refs().forEach((name, ref) -> {
            if (which.test(name, ref)) {
                others.remove(ref.snapshotId());
            }
        });
        return claim(files.namesNeeded(others));
    }

    private Footprint.Size claim(Collection<String> names) {
        return Footprint.Size.of(names.stream()
                .flatMap(name -> Stream.ofNullable(unclaimed.remove(name)))
                .flatMap(List::stream)
                .toList());
    }

    /// How many rows an equality delete removes is known only by reading them.
    private long rows() {
        long rows = 0;
        var subtracted = new HashSet<String>();
        try (CloseableIterable<FileScanTask> tasks = table.table().newScan().planFiles()) {
            for (FileScanTask task : tasks) {
                rows += task.file().recordCount();
                for (DeleteFile deletes : task.deletes()) {
                    boolean counts = deletes.content() == FileContent.POSITION_DELETES
                            && subtracted.add(deletes.location() + "@" + deletes.contentOffset());
                    rows -= counts ? deletes.recordCount() : 0;
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Math.max(0, rows);
    }
}
