package io.monodon.lance.dataset.cleanup;

import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.FileUnits;
import io.monodon.lance.table.Snapshot;
import io.monodon.storage.Footprint;
import io.monodon.storage.ObjectInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/// Finds what keeps each file of a table, by the rules that [Cleanup] deletes by.
public final class LanceFootprint {
    private final Inventory inventory;
    private final String root;
    private final Cancellation cancellation;
    private final Map<String, List<ObjectInfo>> unclaimed;
    private final Set<Inventory.Version> unseen;

    private LanceFootprint(Dataset table, Cancellation cancellation) {
        inventory = new Inventory(table);
        root = table.files().root().location() + "/";
        this.cancellation = cancellation;
        unclaimed = new HashMap<>(inventory.units());
        unseen = new LinkedHashSet<>(inventory.versions());
    }

    /// @param clones the other tables that may use this one's files
    public static Footprint of(Dataset table, Collection<Dataset> clones, Cancellation cancellation) {
        return new LanceFootprint(table, cancellation).measure(table, clones);
    }

    private Footprint measure(Dataset table, Collection<Dataset> clones) {
        Optional<Inventory.Version> head = inventory.versions().stream()
                .filter(version -> version.branch() == null && version.number() > 0)
                .findFirst();
        long rows = head.map(version -> inventory.read(version).rowCount()).orElse(0L);
        Map<Inventory.Pinned, List<String>> pins = Inventory.pins(table);
        Footprint.Size live = claim(version -> head.equals(Optional.of(version)));
        Footprint.Size tags = claim(version ->
                pins.getOrDefault(version.pin(), List.of()).stream().anyMatch(holder -> holder.startsWith("tag ")));
        Footprint.Size branches = claim(version -> version.branch() != null || pins.containsKey(version.pin()));
        var lent = new ArrayList<ObjectInfo>();
        for (Dataset clone : clones) {
            var borrower = new Inventory(clone);
            borrower.versions().forEach(version -> claimNeeded(borrower, version, lent));
        }
        return new Footprint(
                inventory.size(),
                rows,
                live,
                tags.bytes(),
                branches.bytes(),
                Footprint.Size.of(lent).bytes(),
                claim(_ -> true).bytes());
    }

    /// Takes the manifests of some versions, and those of their files that no earlier claim has.
    private Footprint.Size claim(Predicate<Inventory.Version> which) {
        var files = new ArrayList<ObjectInfo>();
        for (Inventory.Version version : unseen.stream().filter(which).toList()) {
            unseen.remove(version);
            files.add(version.file());
            claimNeeded(inventory, version, files);
        }
        return Footprint.Size.of(files);
    }

    private void claimNeeded(Inventory owner, Inventory.Version version, List<ObjectInfo> files) {
        cancellation.check();
        if (unclaimed.isEmpty()) {
            return;
        }
        try {
            Snapshot snapshot = owner.read(version);
            FileUnits.neededBy(snapshot, unit -> {
                List<ObjectInfo> claimed =
                        unit.startsWith(root) ? unclaimed.remove(unit.substring(root.length())) : null;
                files.addAll(claimed == null ? List.of() : claimed);
            });
        } catch (MonodonException e) {
            // A version that has expired meanwhile needs nothing.
            e.rethrowUnless(ErrorCode.CONFLICT, ErrorCode.FILE_NOT_FOUND);
        }
    }
}
