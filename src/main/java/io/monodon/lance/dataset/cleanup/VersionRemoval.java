package io.monodon.lance.dataset.cleanup;

import io.monodon.base.Cancellation;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.table.Manifest;
import io.monodon.lance.table.ManifestNaming;
import io.monodon.lance.table.TableFiles;
import io.monodon.storage.ObjectInfo;
import io.monodon.storage.ObjectStore;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;

/// Deletes manifests. The newest version stays, and so does each that a tag names or a branch began from.
public final class VersionRemoval {
    private static final String HINT = ManifestNaming.FOLDER + "/latest_version_hint.json";
    private static final long BATCH_BYTES = 16 << 20;

    private VersionRemoval() {}

    public static long run(Dataset dataset, LongPredicate which) {
        TableFiles files = dataset.files();
        Manifest head = dataset.latest(Long.MAX_VALUE).manifest();
        head.checkWritable();
        long newest = head.version();
        List<Inventory.Version> doomed = dataset.versions().list().stream()
                .filter(entry -> entry.version() < newest && which.test(entry.version()))
                .map(entry -> new Inventory.Version(
                        files.branch(),
                        entry.version(),
                        new ObjectInfo(
                                files.prefix() + entry.file().path(),
                                entry.file().size(),
                                entry.file().modified(),
                                "")))
                .toList();
        return delete(dataset, doomed, Cancellation.withoutDeadline());
    }

    /// Returns how many went. Tags are read again after each batch, and a version that has just gained one is put
    /// back. Whoever makes a tag looks for its version afterwards, so one of the two sees the other.
    static long delete(Dataset table, List<Inventory.Version> doomed, Cancellation cancellation) {
        ObjectStore root = table.files().root();
        // Upstream counts upward from the hint, and would stop at the gap that this leaves.
        doomed.stream()
                .map(version -> table.files().onBranch(version.branch()).prefix() + HINT)
                .distinct()
                .forEach(root::delete);
        long deleted = 0;
        Set<Inventory.Pinned> pinned = Inventory.pins(table).keySet();
        for (Iterator<Inventory.Version> rest = doomed.iterator(); rest.hasNext(); ) {
            cancellation.check();
            var batch = new HashMap<Inventory.Version, byte[]>();
            for (long bytes = 0; rest.hasNext() && bytes < BATCH_BYTES; ) {
                Inventory.Version version = rest.next();
                if (!pinned.contains(version.pin())) {
                    root.find(version.file().path()).ifPresent(manifest -> batch.put(version, manifest));
                    root.delete(version.file().path());
                    bytes += version.file().size();
                }
            }
            pinned = Inventory.pins(table).keySet();
            for (Map.Entry<Inventory.Version, byte[]> gone : batch.entrySet()) {
                if (pinned.contains(gone.getKey().pin())) {
                    root.put(gone.getKey().file().path(), gone.getValue());
                } else {
                    deleted++;
                }
            }
        }
        return deleted;
    }
}
