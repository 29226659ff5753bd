package io.monodon.maintenance;

import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.tables.iceberg.IcebergTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/// Walks the files that an Iceberg table's metadata names, reading each manifest once.
final class IcebergFiles {
    private static final Pattern CHECKSUM = Pattern.compile("\\.(.+)\\.crc");

    private final TableMetadata metadata;
    private final IcebergTable table;
    private final Cancellation cancellation;
    private final Set<String> manifestsRead = new HashSet<>();

    IcebergFiles(IcebergTable table, Cancellation cancellation) {
        metadata = table.metadata();
        this.table = table;
        this.cancellation = cancellation;
    }

    /// What tells a file from others. One location has many spellings, and missing one would lose the file, so only
    /// its last part counts. Hadoop's checksum file goes with the file that it is for.
    static String nameOf(String location) {
        String name = location.substring(location.lastIndexOf('/') + 1);
        Matcher checksum = CHECKSUM.matcher(name);
        return checksum.matches() ? checksum.group(1) : name;
    }

    /// The names of the current metadata file and of those in its log.
    Set<String> metadataNeeded() {
        var names = new HashSet<String>();
        names.add(nameOf(metadata.metadataFileLocation()));
        metadata.previousFiles().forEach(previous -> names.add(nameOf(previous.file())));
        return names;
    }

    /// The names of the files that the table needs without some of its snapshots.
    Set<String> namesNeeded(Set<Long> without) {
        Set<String> names = metadataNeeded();
        statistics(id -> !without.contains(id), location -> names.add(nameOf(location)));
        for (Snapshot snapshot : metadata.snapshots()) {
            if (!without.contains(snapshot.snapshotId())) {
                walk(snapshot, location -> names.add(nameOf(location)));
            }
        }
        return names;
    }

    /// The locations that only these snapshots need. What they can no longer name is left to orphan removal.
    Set<String> freedBy(Set<Long> snapshots) {
        Set<String> needed = namesNeeded(snapshots);
        var freed = new HashSet<String>();
        Consumer<String> sink = location -> {
            if (!needed.contains(nameOf(location))) {
                freed.add(location);
            }
        };
        statistics(snapshots::contains, sink);
        for (long id : snapshots) {
            try {
                walk(metadata.snapshot(id), sink);
            } catch (MonodonException e) {
                e.rethrowUnless(ErrorCode.FILE_NOT_FOUND, ErrorCode.FORBIDDEN);
            }
        }
        return freed;
    }

    private void statistics(LongPredicate snapshots, Consumer<String> sink) {
        metadata.statisticsFiles().stream()
                .filter(file -> snapshots.test(file.snapshotId()))
                .forEach(file -> sink.accept(file.path()));
        metadata.partitionStatisticsFiles().stream()
                .filter(file -> snapshots.test(file.snapshotId()))
                .forEach(file -> sink.accept(file.path()));
    }

    private void walk(Snapshot snapshot, Consumer<String> sink) {
        cancellation.check();
        if (snapshot.manifestListLocation() != null) {
            sink.accept(snapshot.manifestListLocation());
        }
        for (ManifestFile manifest : manifestsOf(table, snapshot)) {
            if (manifestsRead.add(manifest.path())) {
                cancellation.check();
                sink.accept(manifest.path());
                forEachIn(table, manifest, file -> sink.accept(file.location()));
            }
        }
    }

    /// A snapshot keeps the list that it reads, so a copy reads it, or a long history would fill the heap.
    static List<ManifestFile> manifestsOf(IcebergTable table, Snapshot snapshot) {
        return SnapshotParser.fromJson(SnapshotParser.toJson(snapshot)).allManifests(table.io());
    }

    /// Passes on the live files of a manifest, with only their location and size.
    static void forEachIn(IcebergTable table, ManifestFile manifest, Consumer<ContentFile<?>> sink) {
        FileIO storage = table.io();
        try (ManifestReader<? extends ContentFile<?>> files = manifest.content() == ManifestContent.DATA
                ? ManifestFiles.read(manifest, storage, table.table().specs())
                : ManifestFiles.readDeleteManifest(
                        manifest, storage, table.table().specs())) {
            files.select(List.of(DataFile.FILE_PATH.name(), DataFile.FILE_SIZE.name()))
                    .forEach(sink);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
