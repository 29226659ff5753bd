package io.monodon.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// A folder or file in normal form, which is how the catalog stores and compares it.
public record Location(String text) {
    private static final int LONGEST_LOCATION = 1024;
    private static final int LONGEST_FILE_NAME = 255;
    private static final Pattern LOCAL = Pattern.compile("(?:file:(?://)?)?(/.*)");

    /// A kind of storage, with the names that its URIs go by.
    public enum Scheme {
        FILE("file"),
        S3("s3[an]?");

        private final Pattern start;

        Scheme(String names) {
            start = Pattern.compile(names + "://[^/]");
        }

        /// That of a location, however it is spelt. What no object store claims is taken for a file.
        public static Scheme of(String location) {
            return location.startsWith("/")
                    ? FILE
                    : Stream.of(values())
                            .filter(scheme -> scheme.start.matcher(location).lookingAt())
                            .findFirst()
                            .orElse(FILE);
        }

        /// Its name in normal form.
        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static Location parse(String location) {
        return new Location(normalize(location));
    }

    public Scheme scheme() {
        return Scheme.of(text);
    }

    /// Empty on local disk.
    public String bucket() {
        return scheme() == Scheme.FILE ? "" : text.split("/")[2];
    }

    /// The path within the bucket or the file system, without a leading slash.
    public String key() {
        return text.replaceFirst("^(\\w+://[^/]+)?/?", "");
    }

    @Override
    public String toString() {
        return text;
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
        Scheme scheme = Scheme.of(location);
        if (scheme != Scheme.FILE) {
            // Object stores take dots and doubled slashes literally and some clients do not, so they are refused.
            String path = location.substring(location.indexOf("://") + "://".length());
            return scheme.id() + "://" + ObjectStore.checked(path.replaceAll("/+$", ""));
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
