package io.monodon.lance.dataset.cleanup;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.InvalidProtocolBufferException;
import io.monodon.base.Cancellation;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.FileUnits;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFiles;
import io.monodon.storage.ObjectInfo;
import io.monodon.storage.ObjectStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Deletes old versions and the files that nothing needs, in two passes.
///
/// [#expire] deletes manifests, so that no new read can pin them, and names the files that this frees. [#sweep] must
/// wait until all work that began before has ended. It looks again at who needs those files, and deletes the rest.
public final class Cleanup {
    /// An upload in parts has at least this long between two parts.
    private static final Duration SHORTEST_UPLOAD = Duration.ofDays(1);

    private final Dataset table;
    private final Supplier<List<Dataset>> clones;
    private final Cancellation cancellation;

    /// @param clones the other tables that may use this one's files, as they are when it is called
    public Cleanup(Dataset table, Supplier<List<Dataset>> clones, Cancellation cancellation) {
        this.table = table.branch(null);
        this.clones = clones;
        this.cancellation = cancellation;
    }

    /// Which versions of a branch may go. Its newest stays, and so does each that a tag or a branch holds.
    public interface Retention {
        Retention ALL = (_, _, _, _) -> false;

        /// @param newer how many versions follow it
        /// @param replaced when the next version came
        boolean expires(@Nullable String branch, long version, int newer, Instant replaced);
    }

    /// Its sets name what [#sweep] takes.
    ///
    /// @param freed what only the expired versions needed
    /// @param orphans what no version needed before either
    /// @param lent what the expired versions leave to clones alone
    /// @param size of the first two
    /// @param recentFiles files that no version names, but that a writer may yet commit
    public record Expiry(
            long versions, Set<String> freed, Set<String> orphans, Set<String> lent, Size size, long recentFiles) {}

    /// @param lent what clones still need
    public record Swept(Size size, Set<String> lent) {}

    public record Size(long files, long bytes) {}

    /// @param orphansBefore files that no version names are orphans if they are older than this
    /// @param known what earlier expiries have named, which no writer is about to commit however new it is
    /// @param dryRun whether to delete nothing
    public Expiry expire(Retention retention, Instant orphansBefore, Set<String> known, boolean dryRun) {
        var inventory = new Inventory(table);
        Set<Inventory.Version> expired = expired(inventory, retention);
        Set<String> freed = new HashSet<>(inventory.units().keySet());
        removeNeeded(freed, inventory, expired, orphansBefore);
        var orphans = new HashSet<>(freed);
        for (Inventory.Version version : expired) {
            if (!orphans.isEmpty()) {
                removeNeeded(orphans, inventory.read(version));
            }
        }
        freed.removeAll(orphans);
        var free = new HashSet<>(freed);
        free.addAll(orphans);
        Set<String> lent = removeLent(free);
        orphans.removeAll(lent);
        lent.retainAll(freed);
        freed.removeAll(lent);
        Set<String> recent = orphans.stream()
                .filter(unit ->
                        !known.contains(unit) && !newest(inventory, unit).isBefore(orphansBefore))
                .collect(Collectors.toSet());
        orphans.removeAll(recent);
        free.removeAll(recent);
        long versions = dryRun
                ? expired.size()
                : VersionRemoval.delete(table, List.copyOf(expired).reversed(), cancellation);
        return new Expiry(
                versions,
                freed,
                orphans,
                lent,
                sizeOf(inventory, free),
                sizeOf(inventory, recent).files());
    }

    /// Deletes those of the units that nothing needs now.
    public Swept sweep(Collection<String> units) {
        var inventory = new Inventory(table);
        var free = new HashSet<>(units);
        free.retainAll(inventory.units().keySet());
        removeNeeded(free, inventory, Set.of(), Instant.now());
        Set<String> lent = removeLent(free);
        ObjectStore root = table.files().root();
        for (String unit : free) {
            cancellation.check();
            Map<Boolean, List<ObjectInfo>> inFolder = filesOf(inventory, unit).stream()
                    .collect(Collectors.groupingBy(file -> file.path().startsWith(unit + "/")));
            if (inFolder.containsKey(true)) {
                root.deleteFolder(unit);
            }
            inFolder.getOrDefault(false, List.of()).forEach(file -> root.delete(file.path()));
        }
        if (!free.isEmpty()) {
            table.files().cache().forget(root.location());
        }
        return new Swept(sizeOf(inventory, free), lent);
    }

    private Set<Inventory.Version> expired(Inventory inventory, Retention retention) {
        Set<Inventory.Pinned> pinned = Inventory.pins(table).keySet();
        var expired = new LinkedHashSet<Inventory.Version>();
        var newerOnBranch = new HashMap<@Nullable String, List<Inventory.Version>>();
        for (Inventory.Version version : inventory.versions()) {
            List<Inventory.Version> newer = newerOnBranch.computeIfAbsent(version.branch(), _ -> new ArrayList<>());
            if (version.number() > 0
                    && !newer.isEmpty()
                    && !pinned.contains(version.pin())
                    && retention.expires(
                            version.branch(),
                            version.number(),
                            newer.size(),
                            newer.getLast().file().modified())) {
                expired.add(version);
            }
            newer.add(version);
        }
        return expired;
    }

    private void removeNeeded(
            Set<String> units, Inventory inventory, Set<Inventory.Version> except, Instant orphansBefore) {
        Instant abandoned = Collections.min(List.of(orphansBefore, Instant.now().minus(SHORTEST_UPLOAD)));
        for (String unit : inventory.units().keySet()) {
            if (FileUnits.isUpload(unit) && newest(inventory, unit).isAfter(abandoned)) {
                units.remove(unit);
                filesOf(inventory, unit).forEach(record -> removeUploaded(units, unit, record));
            }
        }
        removeVersions(units, inventory, except);
    }

    /// Takes out what clones need, and returns it.
    private Set<String> removeLent(Set<String> units) {
        var lent = new HashSet<>(units);
        if (!units.isEmpty()) {
            clones.get().forEach(clone -> removeVersions(units, new Inventory(clone), Set.of()));
        }
        lent.removeAll(units);
        return lent;
    }

    private void removeVersions(Set<String> units, Inventory inventory, Set<Inventory.Version> except) {
        inventory.heads().forEach(head -> removeNeeded(units, head));
        for (Inventory.Version version : inventory.versions()) {
            if (!units.isEmpty() && !except.contains(version)) {
                removeNeeded(units, inventory.read(version));
            }
        }
    }

    private void removeNeeded(Set<String> units, Snapshot snapshot) {
        cancellation.check();
        // A feature that we do not know may name files in a way that we do not see.
        snapshot.manifest().checkWritable();
        String root = table.files().root().location() + "/";
        FileUnits.neededBy(snapshot, unit -> {
            if (unit.startsWith(root)) {
                units.remove(unit.substring(root.length()));
            }
        });
    }

    /// A part is recorded as the overwrite that would commit it alone.
    private void removeUploaded(Set<String> units, String upload, ObjectInfo record) {
        if (!record.path().startsWith(upload + "/" + TableFiles.UPLOAD_PARTS + "/")) {
            return;
        }
        String data = upload.substring(0, upload.lastIndexOf(TableFiles.UPLOADS)) + TableFiles.DATA + "/";
        try {
            Transaction.parseFrom(table.files().root().find(record.path()).orElse(new byte[0]))
                    .getOverwrite()
                    .getFragmentsList()
                    .forEach(fragment -> fragment.getFilesList()
                            .forEach(file -> units.remove(data + FileUnits.ofData(file.getPath()))));
        } catch (InvalidProtocolBufferException _) {
            // Such an upload can never be completed.
        }
    }

    private static List<ObjectInfo> filesOf(Inventory inventory, String unit) {
        return requireNonNull(inventory.units().get(unit));
    }

    private static Instant newest(Inventory inventory, String unit) {
        return Collections.max(
                filesOf(inventory, unit).stream().map(ObjectInfo::modified).toList());
    }

    private static Size sizeOf(Inventory inventory, Set<String> units) {
        LongSummaryStatistics sizes = units.stream()
                .flatMap(unit -> filesOf(inventory, unit).stream())
                .mapToLong(ObjectInfo::size)
                .summaryStatistics();
        return new Size(sizes.getCount(), sizes.getSum());
    }
}
