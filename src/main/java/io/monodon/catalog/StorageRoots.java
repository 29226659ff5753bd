package io.monodon.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The operator's named folders and buckets, outside which the server reads and writes nothing.
public final class StorageRoots {
    public static final String DEFAULT = "default";

    private static final int LONGEST_LOCATION = 1024;
    private static final int LONGEST_FILE_NAME = 255;
    private static final Pattern LOCAL = Pattern.compile("(?:file:(?://)?)?(/.*)");
    private static final Pattern S3 = Pattern.compile("s3[an]?://([^/].*)");

    private final Map<String, ObjectStore> roots;
    private final String dataDir;

    /// Locations must be in normal form. `dataDir` holds the server's own secrets, so a root around it stops there.
    public StorageRoots(Map<String, ObjectStore> roots, Path dataDir) {
        this.roots = Map.copyOf(roots);
        this.dataDir = normalize(dataDir.toAbsolutePath().toString());
    }

    public Collection<ObjectStore> all() {
        return roots.values();
    }

    ObjectStore named(String name) {
        ObjectStore root = roots.get(name);
        if (root == null) {
            throw ErrorCode.INVALID_INPUT.error(
                    "There is no storage root '%s'; the roots are %s".formatted(name, new TreeSet<>(roots.keySet())));
        }
        return root;
    }

    /// The store confined to a folder, given in normal form, that lies strictly inside a root.
    ObjectStore open(String folder) {
        ObjectStore nearest = null;
        for (ObjectStore root : roots.values()) {
            if (contains(folder, root.location())) {
                throw ErrorCode.FORBIDDEN.error("Location " + folder + " is a storage root, or holds one");
            }
            if (contains(root.location(), folder)
                    && (nearest == null || contains(nearest.location(), root.location()))) {
                nearest = root;
            }
        }
        if (nearest == null
                || contains(folder, dataDir)
                || (contains(dataDir, folder) && contains(nearest.location(), dataDir))) {
            throw ErrorCode.FORBIDDEN.error("Location " + folder + " is not under a storage root of this server");
        }
        return nearest.child(folder.substring(nearest.location().length() + 1));
    }

    /// Whether `location` is `folder` or lies below it. Both are in normal form.
    public static boolean contains(String folder, String location) {
        return location.startsWith(folder)
                && (location.length() == folder.length() || location.charAt(folder.length()) == '/');
    }

    /// Whether a location, however it is spelt, lies in one of these folders in normal form.
    public static boolean anyHolds(List<String> folders, String location) {
        try {
            String file = normalize(location);
            return folders.stream().anyMatch(folder -> contains(folder, file));
        } catch (MonodonException _) {
            return false;
        }
    }

    /// The one spelling of a location: an absolute path with its links resolved, or `s3://bucket/key`.
    public static String normalize(String location) {
        checkText(location);
        Matcher s3 = S3.matcher(location);
        if (s3.matches()) {
            // S3 takes dots and doubled slashes literally and some clients do not, so they are refused.
            return "s3://" + ObjectStore.checked(s3.group(1).replaceAll("/+$", ""));
        }
        Matcher local = LOCAL.matcher(location);
        if (!local.matches() || (location.startsWith("file://") && !location.startsWith("file:///"))) {
            throw ErrorCode.INVALID_INPUT.error(
                    "Location '" + location + "' is not an absolute path, a file: URI or an s3: URI");
        }
        try {
            return resolveLinks(Path.of(local.group(1))).toString();
        } catch (IOException | InvalidPathException e) {
            throw ErrorCode.INVALID_INPUT.error("Location '" + location + "' cannot be resolved: " + e, e);
        }
    }

    /// As [#normalize], for a file that is about to get a name that nothing has had, and so is no link.
    public static String normalizeNew(String folder, String name) {
        checkText(folder + "/" + name);
        return normalize(folder) + "/" + name;
    }

    private static void checkText(String location) {
        if (location.getBytes(UTF_8).length > LONGEST_LOCATION
                || location.chars().anyMatch(Character::isISOControl)) {
            throw ErrorCode.INVALID_INPUT.error(
                    "A location has at most " + LONGEST_LOCATION + " bytes, and no control characters");
        }
    }

    /// Resolves the part of a path that exists. The rest cannot hold links, and may not climb back out.
    private static Path resolveLinks(Path path) throws IOException {
        if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            return path.toRealPath();
        }
        Path parent = resolveLinks(requireNonNull(path.getParent()));
        String name = ObjectStore.checked(path.getFileName().toString());
        if (Files.isRegularFile(parent) || name.getBytes(UTF_8).length > LONGEST_FILE_NAME) {
            throw new IOException("it leads through a file, or has a part of over " + LONGEST_FILE_NAME + " bytes");
        }
        return parent.resolve(name);
    }
}
