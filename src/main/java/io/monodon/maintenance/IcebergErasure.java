package io.monodon.maintenance;

import io.monodon.access.Permit;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.base.Progress;
import io.monodon.base.Rollback;
import io.monodon.catalog.FreedFiles;
import io.monodon.derive.source.IcebergVersion;
import io.monodon.derive.source.SourceVersion;
import io.monodon.derive.source.StoredVersion;
import io.monodon.storage.Location;
import io.monodon.storage.ObjectInfo;
import io.monodon.storage.ObjectStore;
import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.iceberg.edit.FileCopy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// Erases in the main branch of an Iceberg table. Values lie in its data files, but also in equality deletes, in the
/// bounds and partitions that manifests keep even of removed files, in statistics, and in the names of folders.
final class IcebergErasure implements Erasable {
    private static final Pattern WITH_VALUES = Pattern.compile(".*\\.(parquet|avro|orc|puffin|stats)");

    private final Permit permit;
    private final IcebergTable table;
    private final IcebergCleanup cleanup;
    private final FreedFiles freedFiles;
    private final Execution execution;

    /// The snapshots that came before the clean one, and the files that only the expired ones needed.
    private final Set<Long> earlier = new HashSet<>();

    private final Set<String> freed = new HashSet<>();
    private boolean summarizesPartitions;

    IcebergErasure(
            Permit permit, IcebergTable table, IcebergCleanup cleanup, FreedFiles freedFiles, Execution execution) {
        this.permit = permit;
        this.table = table;
        this.cleanup = cleanup;
        this.freedFiles = freedFiles;
        this.execution = execution;
    }

    private StoredVersion version(@Nullable Long snapshot) {
        return new IcebergVersion(table.table(), table.folderLocations(), snapshot);
    }

    private List<Snapshot> snapshots() {
        table.table().refresh();
        return table.metadata().snapshots();
    }

    @Override
    public StoredVersion latest() {
        table.table().refresh();
        return version(null);
    }

    @Override
    public Stream<StoredVersion> history() {
        return Stream.concat(
                Stream.of(latest()), snapshots().reversed().stream().map(snapshot -> version(snapshot.snapshotId())));
    }

    @Override
    public boolean holds(RowTrace trace) {
        return snapshots().stream().anyMatch(snapshot -> holds(snapshot, trace));
    }

    private boolean holds(Snapshot snapshot, RowTrace trace) {
        return trace.touches(version(snapshot.snapshotId()))
                || deleteFiles(snapshot).stream().anyMatch(file -> file.content() == FileContent.EQUALITY_DELETES)
                || IcebergFiles.manifestsOf(table, snapshot).stream()
                        .anyMatch(manifest -> manifest.hasDeletedFiles() && removedAny(manifest, trace));
    }

    /// Whether the files that a manifest lists as removed may have held the rows.
    private boolean removedAny(ManifestFile manifest, RowTrace trace) {
        return Optional.ofNullable(manifest.snapshotId())
                .map(table.metadata()::snapshot)
                .map(Snapshot::parentId)
                .filter(parent -> table.metadata().snapshot(parent) != null)
                .map(parent -> trace.touches(version(parent)))
                .orElse(true);
    }

    private List<DeleteFile> deleteFiles(Snapshot snapshot) {
        var files = new ArrayList<DeleteFile>();
        for (ManifestFile manifest : snapshot.deleteManifests(table.io())) {
            try (ManifestReader<DeleteFile> reader = ManifestFiles.readDeleteManifest(
                    manifest, table.io(), table.table().specs())) {
                reader.forEach(file -> files.add(file.copyWithoutStats()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return files;
    }

    /// It also rewrites each file that has deleted rows, which may be earlier copies, so no delete file is left.
    @Override
    public void delete(RowTrace trace, Progress progress) {
        StoredVersion version = latest();
        Snapshot read = table.table().currentSnapshot();
        if (read == null) {
            return;
        }
        var copies = new FileCopy(table, execution.cancellation());
        List<DeleteFile> deletes = deleteFiles(read);
        var removed = new ArrayList<DataFile>();
        var added = new ArrayList<DataFile>();
        try (var rollback = new Rollback(() -> table.discard(added))) {
            for (SourceVersion.Part part : version.parts(List.of())) {
                FileScanTask task = IcebergVersion.taskOf(part);
                RoaringBitmap erased = trace.of(version, part).erased();
                if (!erased.isEmpty() || !task.deletes().isEmpty()) {
                    added.addAll(copies.run(task, (row, position, copy) -> {
                        if (!erased.contains(Math.toIntExact(position))) {
                            copy.write(row, task);
                        }
                    }));
                    removed.add(task.file());
                }
            }
            progress.beforeCommit();

            if (removed.isEmpty() && deletes.isEmpty()) {
                return;
            }
            RowDelta delta = table.table()
                    .newRowDelta()
                    .validateFromSnapshot(read.snapshotId())
                    .validateDeletedFiles()
                    .validateNoConflictingDeleteFiles();
            removed.forEach(delta::removeRows);
            added.forEach(delta::addRows);
            deletes.forEach(delta::removeDeletes);
            rollback.run(() -> table.commit(delta));
        }
    }

    @Override
    public void rewrite(Progress progress) {
        if (latest().version() == 0) {
            return;
        }
        progress.beforeCommit();
        // This leaves out the entries of removed data files, and the append the manifests of removed delete files.
        table.commit(table.table().rewriteManifests().clusterBy(_ -> ""));
        snapshots().forEach(snapshot -> earlier.add(snapshot.snapshotId()));
        table.commit(table.table().newAppend());
    }

    @Override
    public void expire(Progress progress, Counts removed) {
        earlier.retainAll(snapshots().stream().map(Snapshot::snapshotId).toList());
        earlier.removeAll(pins().keySet());
        earlier.remove(latest().version());
        if (earlier.isEmpty() || !table.collects()) {
            return;
        }
        freed.addAll(new IcebergFiles(table, execution.cancellation()).freedBy(earlier));
        summarizesPartitions = earlier.stream()
                .map(id -> table.metadata().snapshot(id).summary())
                .anyMatch(summary -> summary != null && summary.containsKey(SnapshotSummary.PARTITION_SUMMARY_PROP));
        IcebergCleanup.commitExpiry(table, earlier, progress);
        removed.add("versions", earlier.size());
        freedFiles.addFreed(
                permit,
                IcebergCleanup.stored(table, freed).stream()
                        .map(ObjectInfo::path)
                        .collect(Collectors.toSet()));
    }

    /// What holds each snapshot in place, apart from the main branch.
    private Map<Long, List<String>> pins() {
        var pins = new HashMap<Long, List<String>>();
        BiConsumer<Long, String> pin =
                (id, holder) -> pins.computeIfAbsent(id, _ -> new ArrayList<>()).add(holder);
        table.metadata().refs().forEach((name, ref) -> {
            if (ref.isTag()) {
                pin.accept(ref.snapshotId(), "tag " + name);
            } else if (!name.equals(SnapshotRef.MAIN_BRANCH)) {
                SnapshotUtil.ancestorsOf(ref.snapshotId(), table.metadata()::snapshot)
                        .forEach(snapshot -> pin.accept(snapshot.snapshotId(), "branch " + name));
            }
        });
        Set<Long> main = Set.copyOf(SnapshotUtil.currentAncestorIds(table.table()));
        for (Snapshot snapshot : table.metadata().snapshots()) {
            if (!main.contains(snapshot.snapshotId())
                    && snapshot.summary() != null
                    && snapshot.summary().containsKey(SnapshotSummary.STAGED_WAP_ID_PROP)) {
                pin.accept(snapshot.snapshotId(), "staged snapshot " + snapshot.snapshotId());
            }
        }
        return pins;
    }

    @Override
    public void sweep(Instant before, Counts removed) {
        table.folders().forEach(folder -> folder.deleteUnfinished(before));
        cleanup.sweep(permit, execution.cancellation(), removed);
        if (summarizesPartitions) {
            deleteEarlierMetadata();
        }
        freed.forEach(this::deleteEmptyPartitions);
    }

    /// A local disk keeps a partition's folder, which is named after its value.
    private void deleteEmptyPartitions(String location) {
        for (ObjectStore store : table.folders()) {
            String file = table.holds(location) ? Location.normalize(location) : "";
            if (!store.isRemote() && file.startsWith(store.location() + "/")) {
                Path folder =
                        Path.of(file.substring(store.location().length() + 1)).getParent();
                for (;
                        folder != null
                                && folder.toString().contains("=")
                                && store.child(folder.toString()).isEmpty();
                        folder = folder.getParent()) {
                    try {
                        store.delete(folder.toString());
                    } catch (MonodonException _) {
                        // Another partition's empty folder lies in it, or a writer has just come.
                        break;
                    }
                }
            }
        }
    }

    /// Earlier metadata files have the expired snapshots' summaries.
    private void deleteEarlierMetadata() {
        table.table().refresh();
        table.metadata().previousFiles().stream()
                .flatMap(previous -> table.stat(previous.file()).stream())
                .forEach(file -> table.io().deleteFile(file.path()));
    }

    @Override
    public Set<String> blockers(RowTrace trace) {
        var blockers = new TreeSet<String>();
        table.table().refresh();
        pins().forEach((id, holders) -> {
            if (!blockers.containsAll(holders) && holds(table.metadata().snapshot(id), trace)) {
                blockers.addAll(holders);
            }
        });
        if (!table.collects() && holds(trace)) {
            blockers.add("property gc.enabled");
        }
        if (!freed.stream().allMatch(table::holds)) {
            blockers.add("files outside the folders");
        }
        return blockers;
    }

    /// Only names are given, since a path can hold a partition's value.
    @Override
    public List<String> uncommitted(Instant before) {
        table.table().refresh();
        Set<String> needed = new IcebergFiles(table, execution.cancellation()).namesNeeded(Set.of());
        return table.folders().stream()
                .flatMap(folder -> folder.list("").stream())
                .filter(file -> file.modified().isBefore(before)
                        && WITH_VALUES.matcher(file.path()).matches())
                .map(file -> IcebergFiles.nameOf(file.path()))
                .filter(name -> !needed.contains(name))
                .sorted()
                .toList();
    }
}
