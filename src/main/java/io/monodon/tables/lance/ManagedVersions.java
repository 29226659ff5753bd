package io.monodon.tables.lance;

import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.catalog.ByteQuotas;
import io.monodon.catalog.BytesWritten;
import io.monodon.catalog.Committer;
import io.monodon.catalog.TableChange;
import io.monodon.lance.dataset.Change;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.cleanup.VersionRemoval;
import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.Manifest;
import io.monodon.lance.table.ManifestNaming;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.Versions;
import io.monodon.lance.table.commit.Displacement;
import io.monodon.model.Action;
import io.monodon.storage.Location;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The version history of a table, and the commits of native clients, which write data and a staged manifest to
/// storage themselves and then ask for a version number.
@Singleton
public record ManagedVersions(
        LanceTables tables, Committer committer, BytesWritten written, ViewGuard views, ByteQuotas quotas) {
    private static final long LARGEST_MANIFEST = 256 << 20;
    private static final int PARALLEL_READS = 16;

    /// Up to `limit` versions past `after`. A declared table and a branch being made have none.
    public List<TableVersion> list(Target target, boolean descending, @Nullable Long after, int limit) {
        OpenTable table = tables.openUnderRules(target, Action.DESCRIBE);
        return list(table.dataset(), descending, after, limit).stream()
                .map(version -> version.shownTo(table.permit()))
                .toList();
    }

    private static List<TableVersion> list(Dataset dataset, boolean descending, @Nullable Long after, int limit) {
        Optional<Snapshot> latest = dataset.commits().latest();
        if (latest.isEmpty() || (descending && after == null && limit == 1)) {
            return latest.map(snapshot -> describe(snapshot.files(), snapshot.manifest())).stream()
                    .toList();
        }
        List<Versions.Entry> all = dataset.versions().list();
        return (descending ? all.reversed() : all)
                .stream()
                        .filter(entry ->
                                after == null || (descending ? entry.version() < after : entry.version() > after))
                        .limit(limit)
                        .gather(Gatherers.mapConcurrent(
                                PARALLEL_READS,
                                entry -> new TableVersion(
                                        entry.version(),
                                        pathOf(dataset.files(), entry.name().path()),
                                        entry.file().size(),
                                        VersionSummary.read(dataset.files(), entry.file()))))
                        .toList();
    }

    public TableVersion describe(Target target, Pin pin) {
        OpenTable table = tables.openUnderRules(target, Action.DESCRIBE);
        Snapshot snapshot = table.read(pin);
        return describe(snapshot.files(), snapshot.manifest()).shownTo(table.permit());
    }

    private static TableVersion describe(TableFiles files, Manifest manifest) {
        return new TableVersion(
                manifest.version(),
                pathOf(files, manifest.naming().path(manifest.version())),
                manifest.byteSize(),
                VersionSummary.of(manifest.stored()));
    }

    private static String pathOf(TableFiles files, String path) {
        return new Location(files.store().location()).key() + "/" + path;
    }

    public TableVersion create(Target target, long version, String stagedPath) {
        Staged staged = check(target, version, stagedPath);
        committer.commit(staged.change());
        return staged.committed();
    }

    /// Commits the change of a manifest whose version may have been taken, in turn with this replica's own writers.
    /// The staged manifest stays until cleanup, so a request that is sent again finds the version that it made.
    public TableVersion rebase(Target target, long version, String stagedPath, Cancellation cancellation) {
        OpenTable table = tables.open(target, Action.WRITE);
        Dataset dataset = table.dataset();
        Versions versions = dataset.versions();
        Manifest taken = versions.find(version).orElse(null);
        if (taken == null) {
            return create(target, version, stagedPath);
        }
        Manifest base = versions.find(version - 1).orElseThrow(ManagedVersions::notRebased);
        Staged staged = check(target, table, base, version, stagedPath);
        if (staged.stagedPath() == null) {
            throw ErrorCode.INVALID_INPUT.error("Only a manifest under a staged name can be rebased");
        }
        Optional<Transaction> ours = versions.transaction(staged.manifest());
        if (ours.isPresent() && ours.equals(versions.transaction(taken))) {
            return describe(dataset.files(), taken);
        }
        byte[] bytes = staged.manifest().file().encode();
        var late = new Displacement(dataset.files(), bytes);
        Snapshot made = dataset.once(UUID.nameUUIDFromBytes(bytes), version)
                .change(
                        cancellation,
                        latest -> late.rebased(latest)
                                .map(change -> Optional.of(
                                        new Change(change, change.getUpdate().hasInsertedKeys())))
                                .orElseThrow(ManagedVersions::notRebased));
        staged.count().run();
        return describe(made.files(), made.manifest());
    }

    private static MonodonException notRebased() {
        return ErrorCode.CONFLICT.error("The change must be worked out anew from the latest version");
    }

    /// Checks a staged manifest: that it lies in this branch, is the next version, and names no file out of reach.
    Staged check(Target target, long version, String stagedPath) {
        OpenTable table = tables.open(target, Action.WRITE);
        Manifest latest = table.dataset()
                .commits()
                .latest(version - 1)
                .map(Snapshot::manifest)
                .orElse(null);
        return check(target, table, latest, version, stagedPath);
    }

    private Staged check(Target target, OpenTable table, @Nullable Manifest latest, long version, String stagedPath) {
        Dataset dataset = table.dataset();
        TableFiles files = dataset.files();
        String folder = pathOf(files, ManifestNaming.FOLDER + "/");
        String relative = stagedPath.replaceFirst("^/", "");
        String fileName = relative.startsWith(folder) ? relative.substring(folder.length()) : "";
        ManifestNaming.Named name = ManifestNaming.parse(fileName.replaceFirst("(?<=\\.manifest)-[\\w-]+$", ""))
                .filter(parsed -> parsed.version() == version)
                .orElseThrow(() -> ErrorCode.INVALID_INPUT.error(
                        "'" + stagedPath + "' is not a manifest of version " + version + " in " + folder));
        String path = ManifestNaming.FOLDER + "/" + fileName;

        // A client that wrote the final name itself has committed already, and only reports it.
        boolean published = path.equals(name.path());
        if (latest != null && !published) {
            checkFollows(latest, name);
        }
        long size = files.store()
                .stat(path)
                .orElseThrow(() -> ErrorCode.INVALID_INPUT.error("There is no manifest at " + stagedPath))
                .size();
        if (size > LARGEST_MANIFEST) {
            throw ErrorCode.LIMIT_EXCEEDED.error("The manifest is over the limit of " + LARGEST_MANIFEST + " bytes");
        }
        byte[] bytes = files.store().read(path);
        Manifest manifest = decode(dataset, name, bytes, latest);
        if (latest != null && !published) {
            var base = new Snapshot(files, latest);
            dataset.versions().transaction(manifest).ifPresent(change -> views.check(table.permit(), base, change));
        }
        tables.borrowBases(target, manifest);
        long added = addedFileBytes(manifest, latest);
        if (!published && adds(dataset, manifest, latest, added)) {
            quotas.checkGrowth(table.permit(), added);
        }
        return new Staged(
                CatalogLog.change(table.permit(), files, version, name.path(), bytes),
                files,
                manifest,
                published ? null : path,
                () -> written.meter(table.permit()).accept(added));
    }

    /// A client's transaction may be missing, or say less than its manifest does.
    private static boolean adds(Dataset dataset, Manifest manifest, @Nullable Manifest latest, long addedBytes) {
        if (latest == null) {
            return addedBytes > 0;
        }
        return dataset.versions()
                .transaction(manifest)
                .map(change -> Growth.adds(new Snapshot(dataset.files(), latest), change)
                        || (!change.hasRestore() && manifest.rowCount() > latest.rowCount()))
                .orElse(addedBytes > 0);
    }

    /// The size of the data files that a client has written for a version.
    private static long addedFileBytes(Manifest manifest, @Nullable Manifest previous) {
        Set<String> known = previous == null
                ? Set.of()
                : dataFiles(previous).map(DataFile::getPath).collect(Collectors.toSet());
        return dataFiles(manifest)
                .filter(file -> !file.hasBaseId() && !known.contains(file.getPath()))
                .mapToLong(DataFile::getSize)
                .sum();
    }

    private static Stream<DataFile> dataFiles(Manifest manifest) {
        return manifest.fragments().stream().flatMap(fragment -> fragment.stored().getFilesList().stream());
    }

    private static void checkFollows(Manifest latest, ManifestNaming.Named name) {
        if (name.version() <= latest.version()) {
            throw ErrorCode.CONFLICT.error(
                    "Version " + name.version() + " already exists; the latest is " + latest.version());
        }
        if (name.version() > latest.version() + 1 || name.naming() != latest.naming()) {
            throw ErrorCode.INVALID_INPUT.error(
                    "The next manifest is " + latest.naming().path(latest.version() + 1) + ", not " + name.path());
        }
    }

    private static Manifest decode(
            Dataset dataset, ManifestNaming.Named name, byte[] bytes, @Nullable Manifest latest) {
        try {
            return dataset.versions().decode(name, bytes, latest);
        } catch (MonodonException e) {
            throw e.code() == ErrorCode.DAMAGED_FILE ? ErrorCode.INVALID_INPUT.error(e.getMessage(), e) : e;
        }
    }

    record Staged(
            TableChange change,
            TableFiles files,
            Manifest manifest,
            @Nullable String stagedPath,
            Runnable count) {
        /// With the manifest that was published for it, which is another if it had to be rebased.
        Staged as(TableChange.Manifest published) {
            if (published.version() == manifest.version()) {
                return this;
            }
            var name = new ManifestNaming.Named(manifest.naming(), published.version());
            return new Staged(
                    change, files, new Versions(files).decode(name, published.bytes(), manifest), stagedPath, count);
        }

        TableVersion committed() {
            new Versions(files).published(manifest);
            count.run();
            try {
                if (stagedPath != null) {
                    files.store().delete(stagedPath);
                }
            } catch (MonodonException _) {
                // The version is recorded, and an error now would make some clients append their rows again.
            }
            return describe(files, manifest);
        }
    }

    /// Forgets the versions that `which` accepts, and returns how many went. Their data files stay.
    public long delete(Target target, LongPredicate which) {
        return VersionRemoval.run(tables.open(target, Action.WRITE).dataset(), which);
    }
}
