package io.monodon.derive.diff;

import static java.util.Objects.requireNonNull;

import io.monodon.base.Execution;
import io.monodon.derive.source.PartDiff;
import io.monodon.derive.source.SourceVersion;
import io.monodon.derive.source.Split;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.roaringbitmap.RoaringBitmap;

/// The [PartDiff] of two versions.
record Unshared(List<Split> leaving, List<Split> arriving) {
    /// Some parts of one version.
    record Parts(SourceVersion version, List<SourceVersion.Part> parts) {}

    /// @param alike whether a part that both versions have under one id reads the same in both
    static Unshared of(Parts before, Parts after, Predicate<SourceVersion.Part> alike, Execution execution) {
        Set<Long> differing = after.parts.stream()
                .filter(alike.negate())
                .map(SourceVersion.Part::id)
                .collect(Collectors.toSet());
        var unshared = new Unshared(new ArrayList<>(), new ArrayList<>());
        var comparable = new HashMap<Long, SourceVersion.Part>();
        for (SourceVersion.Part part : before.parts) {
            if (!differing.contains(part.id())) {
                comparable.put(part.id(), part);
                continue;
            }
            RoaringBitmap live = before.version.live(part, execution);
            if (!live.isEmpty()) {
                unshared.leaving.add(new Split(part, live));
            }
        }
        var earlier = new PartDiff.Earlier(
                comparable.keySet(),
                id -> before.version.live(requireNonNull(comparable.get(id)), execution),
                part -> Optional.ofNullable(comparable.get(part.id()))
                        .filter(was -> was.deletions() == part.deletions())
                        .isPresent());
        PartDiff diff = PartDiff.of(earlier, after.version, after.parts, execution);
        diff.leaving().forEach((id, rows) -> unshared.leaving.add(new Split(requireNonNull(comparable.get(id)), rows)));
        unshared.arriving.addAll(diff.arriving());
        return unshared;
    }

    long count() {
        return Split.count(leaving) + Split.count(arriving);
    }

    long growth() {
        return Split.count(arriving) - Split.count(leaving);
    }
}
