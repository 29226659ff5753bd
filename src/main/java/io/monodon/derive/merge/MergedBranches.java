package io.monodon.derive.merge;

import io.monodon.lance.table.Snapshot;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// The branches that a Lance table's main has taken, which its config lists. A merge gives new rows other ids, so a
/// second one would add them again. The list changes in the merge's own commit, and a restore takes it back.
final class MergedBranches {
    private static final String KEY = "monodon.merged-branches";

    /// By each branch's [Branches#identities], the version of it that was merged.
    private final SortedMap<String, String> versions = new TreeMap<>();

    MergedBranches(Snapshot main) {
        Pattern.compile("(\\w+)=(\\d+)")
                .matcher(main.manifest().stored().getConfigOrDefault(KEY, ""))
                .results()
                .forEach(entry -> versions.put(entry.group(1), entry.group(2)));
    }

    Optional<String> versionOf(String branch) {
        return Optional.ofNullable(versions.get(branch));
    }

    /// The config after one more merge, without the branches that are gone.
    Map<String, String> with(String branch, long version, Collection<String> existing) {
        var next = new TreeMap<>(versions);
        next.keySet().retainAll(existing);
        next.put(branch, Long.toString(version));
        return Map.of(KEY, next.entrySet().stream().map(Object::toString).collect(Collectors.joining(",")));
    }
}
