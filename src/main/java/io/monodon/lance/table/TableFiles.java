package io.monodon.lance.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.base.ErrorCode;
import io.monodon.lance.proto.TableProto.BasePath;
import io.monodon.storage.ObjectStore;
import java.net.URLDecoder;
import org.jspecify.annotations.Nullable;

/// Where one branch of a table keeps its files, as one caller may reach them.
///
/// @param root the table's folder
/// @param identity tells this table from an earlier one at the same location
/// @param branch null for main
/// @param basePaths opens a location outside the table that a manifest names, or refuses to
public record TableFiles(
        ObjectStore root, String identity, @Nullable String branch, BasePaths basePaths, TableCache cache) {
    public static final String DATA = "data";
    public static final String DELETIONS = "_deletions";
    public static final String TRANSACTIONS = "_transactions";
    public static final String INDEXES = "_indices";
    public static final String UPLOADS = "_uploads";
    public static final String UPLOAD_PARTS = "parts";
    public static final String BRANCHES = "tree";

    public TableFiles onBranch(@Nullable String other) {
        return new TableFiles(root, identity, other == null ? null : RefNames.branch(other), basePaths, cache);
    }

    /// The branch's own folder.
    public ObjectStore store() {
        return branch == null ? root : root.child(BRANCHES + "/" + branch);
    }

    /// The branch's folder within the table, ending in a slash; empty for main.
    public String prefix() {
        return branch == null ? "" : BRANCHES + "/" + branch + "/";
    }

    /// One of a table's folders, such as [#DATA], under the base path of this id or else in the branch itself.
    public ObjectStore folder(String name, Manifest manifest, boolean hasBase, int baseId) {
        if (!hasBase) {
            return store().child(name);
        }
        BasePath base = basePath(manifest, baseId);
        ObjectStore store = open(base);
        return base.getIsTableRoot() ? store.child(name) : store;
    }

    static BasePath basePath(Manifest manifest, int baseId) {
        return manifest.stored().getBasePathsList().stream()
                .filter(path -> path.getId() == baseId)
                .findFirst()
                .orElseThrow(() -> ErrorCode.DAMAGED_FILE.error(
                        "Version " + manifest.version() + " names the missing base path " + baseId));
    }

    /// The path in a `file:` URI.
    static String unescape(String path) {
        return URLDecoder.decode(path.replace("+", "%2B"), UTF_8);
    }

    /// Opens a base path. Upstream stores the location as its user typed it, so it may be a `file:` URI or relative to
    /// a working directory that we cannot know. A relative one is taken to name this table or its neighbour.
    public ObjectStore open(BasePath base) {
        String location = locationOf(base);
        if (!location.startsWith("/") && !location.contains("://")) {
            int slash = root.location().lastIndexOf('/');
            String path = "/" + location.replaceFirst("^\\./", "") + "/";
            int ownName = path.lastIndexOf(root.location().substring(slash) + "/");
            location = root.location().substring(0, slash) + path.substring(Math.max(0, ownName), path.length() - 1);
        }
        if (location.equals(root.location())) {
            return root;
        }
        String inside = root.location() + "/";
        return location.startsWith(inside) ? root.child(location.substring(inside.length())) : basePaths.open(location);
    }

    static String locationOf(BasePath base) {
        String location = base.getPath().replaceFirst("/+$", "");
        return location.startsWith("file:") ? unescape(location.replaceFirst("^file:(//)?", "")) : location;
    }
}
