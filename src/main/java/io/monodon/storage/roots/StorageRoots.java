package io.monodon.storage.roots;

import io.monodon.base.ErrorCode;
import io.monodon.storage.Location;
import io.monodon.storage.ObjectStore;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.TreeSet;

/// The operator's named folders and buckets, outside which the server reads and writes nothing.
public final class StorageRoots {
    public static final String DEFAULT = "default";

    private final Map<String, ObjectStore> roots;
    private final String dataDir;

    /// Locations must be in normal form. `dataDir` holds the server's own secrets, so a root around it stops there.
    public StorageRoots(Map<String, ObjectStore> roots, Path dataDir) {
        this.roots = Map.copyOf(roots);
        this.dataDir = Location.normalize(dataDir.toAbsolutePath().toString());
    }

    public Collection<ObjectStore> all() {
        return roots.values();
    }

    public ObjectStore named(String name) {
        ObjectStore root = roots.get(name);
        if (root == null) {
            throw ErrorCode.INVALID_INPUT.error(
                    "There is no storage root '%s'; the roots are %s".formatted(name, new TreeSet<>(roots.keySet())));
        }
        return root;
    }

    /// The store confined to a folder, given in normal form, that lies strictly inside a root.
    public ObjectStore open(String folder) {
        ObjectStore nearest = null;
        for (ObjectStore root : roots.values()) {
            if (Location.contains(folder, root.location())) {
                throw ErrorCode.FORBIDDEN.error("Location " + folder + " is a storage root, or holds one");
            }
            if (Location.contains(root.location(), folder)
                    && (nearest == null || Location.contains(nearest.location(), root.location()))) {
                nearest = root;
            }
        }
        if (nearest == null
                || Location.contains(folder, dataDir)
                || (Location.contains(dataDir, folder) && Location.contains(nearest.location(), dataDir))) {
            throw ErrorCode.FORBIDDEN.error("Location " + folder + " is not under a storage root of this server");
        }
        return nearest.child(folder.substring(nearest.location().length() + 1));
    }
}
