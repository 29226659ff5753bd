package io.monodon.lance.dataset.cleanup;

import io.monodon.base.ErrorCode;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.FileUnits;
import io.monodon.lance.table.Manifest;
import io.monodon.lance.table.ManifestNaming;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFiles;
import io.monodon.storage.Footprint;
import io.monodon.storage.ObjectInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One listing of a table's folder, with all its branches.
final class Inventory {
    private static final Pattern MANIFEST = Pattern.compile("(?:tree/(.+)/)?_versions/([^/]+\\.manifest)");

    /// What may be a folder within a branch that some unknown feature has made, and the path up to its end.
    private static final Pattern OTHER_FOLDER = Pattern.compile(
            "tree/(.+/_(?!(?:versions|deletions|transactions|indices|blobs|uploads|staging)/)[^/]*/).*");

    private final Dataset main;
    private final Footprint.Size size;
    private final List<Version> versions = new ArrayList<>();
    private final Map<String, List<ObjectInfo>> units = new HashMap<>();

    /// A manifest. `file` has its path in the table.
    ///
    /// @param branch null for main
    /// @param number 0 for a detached version, which is in no branch's history
    record Version(@Nullable String branch, long number, ObjectInfo file) {
        Pinned pin() {
            return new Pinned(branch, number);
        }
    }

    Inventory(Dataset table) {
        main = table.branch(null);
        List<ObjectInfo> files = main.files().root().list("");
        size = Footprint.Size.of(files);
        Set<String> branches = files.stream()
                        .anyMatch(file -> OTHER_FOLDER.matcher(file.path()).matches())
                ? main.branches().list().keySet()
                : Set.of();
        for (ObjectInfo file : files) {
            Matcher other = OTHER_FOLDER.matcher(file.path());
            if (other.matches() && branches.stream().noneMatch(branch -> (branch + "/").startsWith(other.group(1)))) {
                continue;
            }
            Matcher manifest = MANIFEST.matcher(file.path());
            if (manifest.matches()) {
                long number = ManifestNaming.parse(manifest.group(2))
                        .map(ManifestNaming.Named::version)
                        .orElse(0L);
                versions.add(new Version(manifest.group(1), number, file));
            } else {
                FileUnits.of(file.path())
                        .ifPresent(unit -> units.computeIfAbsent(unit, _ -> new ArrayList<>())
                                .add(file));
            }
        }
        versions.sort(Comparator.comparingLong(Version::number).reversed());
    }

    /// Of all that the folder holds.
    Footprint.Size size() {
        return size;
    }

    /// The newest first.
    List<Version> versions() {
        return versions;
    }

    Map<String, List<ObjectInfo>> units() {
        return units;
    }

    /// The newest version of each branch, as it is now. A listing can miss it while versions come and go.
    List<Snapshot> heads() {
        return Stream.concat(
                        Stream.of(main),
                        versions.stream()
                                .map(Version::branch)
                                .filter(Objects::nonNull)
                                .distinct()
                                .map(main::branch))
                .flatMap(branch -> branch.commits().latest(Long.MAX_VALUE).stream())
                .toList();
    }

    /// Reads a version past the cache, which a walk through history would flood. If it has gone, its successor may
    /// not be in this listing, so nothing can be concluded from the rest.
    Snapshot read(Version version) {
        TableFiles files = main.files().onBranch(version.branch());
        String path = version.file().path();
        byte[] bytes = files.root()
                .find(path)
                .orElseThrow(() -> ErrorCode.CONFLICT.error("Manifest " + path + " was deleted meanwhile"));
        return new Snapshot(files, Manifest.decode(bytes, files.root().location() + "/" + path));
    }

    /// Who holds each version in place, by branch: tags, and the branches that began from it.
    static Map<Pinned, List<String>> pins(Dataset table) {
        var pins = new HashMap<Pinned, List<String>>();
        table.tags()
                .list()
                .forEach((name, tag) -> pins.computeIfAbsent(
                                new Pinned(tag.branch(), tag.version()), _ -> new ArrayList<>())
                        .add("tag " + name));
        table.branches()
                .list()
                .forEach((name, branch) -> pins.computeIfAbsent(
                                new Pinned(branch.parent(), branch.parentVersion()), _ -> new ArrayList<>())
                        .add("branch " + name));
        return pins;
    }

    record Pinned(@Nullable String branch, long version) {}
}
