package io.monodon.maintenance;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.monodon.access.Permit;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Progress;
import io.monodon.catalog.FreedFiles;
import io.monodon.changes.Consumers;
import io.monodon.model.Entry;
import io.monodon.storage.ObjectInfo;
import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.iceberg.IcebergTables;
import io.monodon.tables.iceberg.MetadataLog;
import jakarta.inject.Singleton;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.JsonUtil;

/// Expires an Iceberg table's snapshots, and deletes the files in its own folders that nothing names.
@Singleton
record IcebergCleanup(IcebergTables tables, FreedFiles freedFiles, Policies policies) {
    /// A table's folder may hold other things too. Engines hide their work in progress behind `_` or `.`.
    private static final Pattern ICEBERG_FILE =
            Pattern.compile("(?:[^/]*=[^/]*/|[^_./][^/]*/)*(?:[^_./][^/]*KIND|\\.[^/]*KIND\\.crc)"
                    .replace("KIND", "\\.(?:parquet|avro|orc|puffin|stats|metadata\\.json(?:\\.gz)?)"));

    void run(Step step, IcebergTable table, MaintenanceRun run, Progress progress, Counts counts) {
        if (!table.collects()) {
            if (run.isAsked()) {
                throw ErrorCode.INVALID_STATE.error("The table's property gc.enabled is false");
            }
            return;
        }
        List<ObjectInfo> files =
                step == Step.EXPIRE_VERSIONS ? expire(table, run, progress, counts) : orphans(table, run);
        if (run.spec().dryRun()) {
            files.forEach(file -> count(file, counts));
            return;
        }
        Set<String> paths = files.stream().map(ObjectInfo::path).collect(Collectors.toSet());
        if (step == Step.EXPIRE_VERSIONS) {
            freedFiles.addFreed(run.permit(), paths);
        } else {
            freedFiles.addOrphans(run.permit(), paths);
        }
        run.awaitFreed(paths.size(), counts);
        sweep(run.permit(), run.execution().cancellation(), counts);
    }

    private List<ObjectInfo> expire(IcebergTable table, MaintenanceRun run, Progress progress, Counts counts) {
        Set<Long> expired = expired(table, run);
        Set<String> freed = expired.isEmpty()
                ? Set.of()
                : new IcebergFiles(table, run.execution().cancellation()).freedBy(expired);
        if (!run.spec().dryRun()) {
            // Even with no snapshot to expire, this ends the tags and branches that have outlived their age.
            commitExpiry(table, expired, progress);
            progress.report(0.5);
        }
        counts.add("versions", expired.size());
        return stored(table, freed);
    }

    /// Removes snapshots from the metadata, and deletes no file.
    static void commitExpiry(IcebergTable table, Set<Long> snapshots, Progress progress) {
        ExpireSnapshots expiry = expiry(table).expireOlderThan(0);
        snapshots.forEach(expiry::expireSnapshotId);
        progress.beforeCommit();
        table.commit(expiry);
    }

    /// The files at those locations that are in the table's folders, with Hadoop's checksums of them.
    static List<ObjectInfo> stored(IcebergTable table, Set<String> locations) {
        return locations.stream()
                .flatMap(location -> Stream.of(location, location.replaceFirst("[^/]*$", ".$0.crc")))
                .flatMap(location -> table.stat(location).stream())
                .toList();
    }

    private static ExpireSnapshots expiry(IcebergTable table) {
        return table.table().expireSnapshots().cleanupLevel(ExpireSnapshots.CleanupLevel.NONE);
    }

    /// The table's own properties can only lengthen what the policy keeps. Iceberg goes by a snapshot's age, but its
    /// readers began as late as when it was replaced, so that must be as long ago too.
    private Set<Long> expired(IcebergTable table, MaintenanceRun run) {
        TableMetadata metadata = table.metadata();
        boolean limited = !run.isAsked()
                && IcebergDefaults.limitsSnapshots(run.permit().entry(), policies.inherited(run.permit()));
        long cutoff = Math.min(
                (limited ? IcebergDefaults.limited(run.expiry(), metadata) : run.expiry()).toEpochMilli(),
                System.currentTimeMillis() - metadata.propertyAsLong(TableProperties.MAX_SNAPSHOT_AGE_MS, 0));
        int kept =
                Math.max(run.policy().keepVersions(), metadata.propertyAsInt(TableProperties.MIN_SNAPSHOTS_TO_KEEP, 1));
        Set<Long> expired = expiry(table).expireOlderThan(cutoff).retainLast(kept).apply().stream()
                .map(Snapshot::snapshotId)
                .collect(Collectors.toCollection(HashSet::new));
        expired.removeAll(currentAfter(metadata, cutoff));
        for (Consumers.Hold hold : Consumers.holds(run.permit().entry().id())) {
            Snapshot position = metadata.snapshot(hold.version());
            currentAfter(metadata, hold.since().toEpochMilli()).stream()
                    .map(metadata::snapshot)
                    .filter(held ->
                            position != null && held != null && held.timestampMillis() >= position.timestampMillis())
                    .forEach(held -> expired.remove(held.snapshotId()));
        }
        expired.removeIf(id -> metadata.snapshot(id) == null);
        return expired;
    }

    /// The snapshots that were made or replaced after a time.
    private static Set<Long> currentAfter(TableMetadata metadata, long time) {
        var current = new HashSet<Long>();
        for (Snapshot snapshot : metadata.snapshots()) {
            if (snapshot.timestampMillis() > time) {
                current.add(snapshot.snapshotId());
                Optional.ofNullable(snapshot.parentId()).ifPresent(current::add);
            }
        }
        List<HistoryEntry> log = metadata.snapshotLog();
        for (int i = 1; i < log.size(); i++) {
            if (log.get(i).timestampMillis() > time) {
                current.add(log.get(i - 1).snapshotId());
            }
        }
        return current;
    }

    private List<ObjectInfo> orphans(IcebergTable table, MaintenanceRun run) {
        Entry entry = run.permit().entry();
        boolean byDefault = !run.isAsked() && policies.inherited(run.permit()).enabled() == null;
        boolean others = !byDefault || IcebergDefaults.ownsEveryFile(entry);
        boolean metadata = !byDefault || MetadataLog.deletes(entry, table.metadata());
        Instant before = run.orphansBefore();
        var files = new IcebergFiles(table, run.execution().cancellation());
        Set<String> needed = others ? files.namesNeeded(Set.of()) : files.metadataNeeded();
        List<ObjectInfo> unnamed = table.folders().stream()
                .flatMap(folder -> folder.list("").stream()
                        .filter(file -> others || isMetadata(file.path()))
                        .filter(file -> ICEBERG_FILE.matcher(file.path()).matches()
                                && !needed.contains(IcebergFiles.nameOf(file.path())))
                        .map(file -> new ObjectInfo(
                                folder.location() + "/" + file.path(), file.size(), file.modified(), file.tag())))
                .toList();
        for (ObjectInfo file : unnamed) {
            run.execution().cancellation().check();
            if (isOfAnotherTable(table, file.path())) {
                throw ErrorCode.INVALID_STATE.error(
                        file.path()
                                + " is the metadata of another table, whose files would be taken for orphans. Move that table away, or delete its metadata");
            }
        }
        return unnamed.stream()
                .filter(file -> file.modified().isBefore(before) && (metadata || !isMetadata(file.path())))
                .toList();
    }

    private static boolean isMetadata(String location) {
        return location.endsWith(".metadata.json") || location.endsWith(".metadata.json.gz");
    }

    /// Reads only as far as the table's UUID, which comes early. A file that was cut short is nobody's.
    private static boolean isOfAnotherTable(IcebergTable table, String location) {
        if (!isMetadata(location)) {
            return false;
        }
        boolean gzip = TableMetadataParser.Codec.fromFileName(location) == TableMetadataParser.Codec.GZIP;
        try (InputStream bytes = table.io().newInputFile(location).newStream();
                JsonParser json = JsonUtil.factory().createParser(gzip ? new GZIPInputStream(bytes) : bytes)) {
            json.nextToken();
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                json.nextToken();
                if (field.equals("table-uuid")) {
                    return !json.getText().equalsIgnoreCase(table.metadata().uuid());
                }
                json.skipChildren();
            }
            return false;
        } catch (JsonProcessingException | ZipException | EOFException _) {
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Looks again at what the table needs, since a commit may have brought a file back.
    void sweep(Permit permit, Cancellation cancellation, Counts counts) {
        freedFiles.sweep(permit, ripe -> {
            IcebergTable table = tables.open(permit);
            if (!table.collects()) {
                return;
            }
            Set<String> needed = new IcebergFiles(table, cancellation).namesNeeded(Set.of());
            for (String location : ripe) {
                cancellation.check();
                table.stat(location)
                        // A link may lead to a file of another name.
                        .filter(file -> file.path().equals(location) && !needed.contains(IcebergFiles.nameOf(location)))
                        .ifPresent(file -> {
                            table.io().deleteFile(location);
                            count(file, counts);
                        });
            }
        });
    }

    private static void count(ObjectInfo file, Counts counts) {
        counts.add("files", 1).add("bytes", file.size());
    }
}
