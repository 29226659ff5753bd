package io.monodon.lance.dataset;

import io.monodon.lance.table.ManifestNaming;
import io.monodon.lance.table.Versions;
import io.monodon.storage.ObjectStore;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.LongPredicate;

/// Deletes manifests. The newest version stays, and so does each that a tag names or a branch began from.
public final class VersionRemoval {
    private static final String HINT = ManifestNaming.FOLDER + "/latest_version_hint.json";

    private VersionRemoval() {}

    public static long run(Dataset dataset, LongPredicate which) {
        String branch = dataset.files().branch();
        long newest = dataset.latest(Long.MAX_VALUE).version();
        var needed = new HashSet<Long>();
        dataset.tags().list().values().stream()
                .filter(tag -> Objects.equals(tag.branch(), branch))
                .forEach(tag -> needed.add(tag.version()));
        dataset.branches().list().values().stream()
                .filter(child -> Objects.equals(child.parent(), branch))
                .forEach(child -> needed.add(child.parentVersion()));
        List<Versions.Entry> doomed = dataset.versions().list().stream()
                .filter(entry ->
                        entry.version() < newest && !needed.contains(entry.version()) && which.test(entry.version()))
                .toList();
        ObjectStore store = dataset.files().store();
        // Upstream counts upward from the hint, and would stop at the gap that this leaves.
        store.delete(HINT);
        doomed.forEach(entry -> store.delete(entry.file().path()));
        return doomed.size();
    }
}
