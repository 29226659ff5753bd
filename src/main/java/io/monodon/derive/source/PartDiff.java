package io.monodon.derive.source;

import io.monodon.base.Execution;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.roaringbitmap.RoaringBitmap;

/// What a version has gained and lost against some earlier rows, as positions in parts. It reads no values, and passes
/// over the parts that are unchanged. The earlier rows may be those of another version, or those that a view holds.
///
/// @param leaving by each part's id, the earlier positions that the version lacks
public record PartDiff(Map<Long, RoaringBitmap> leaving, List<Split> arriving) {
    /// @param parts the ids of the parts that had rows
    /// @param rows the positions in one of them
    /// @param unchanged whether a part is known to have just those live rows still
    public record Earlier(Set<Long> parts, LongFunction<RoaringBitmap> rows, Predicate<SourceVersion.Part> unchanged) {}

    /// @param parts those of `version`
    public static PartDiff of(
            Earlier earlier, SourceVersion version, List<SourceVersion.Part> parts, Execution execution) {
        var diff = new PartDiff(new HashMap<>(), new ArrayList<>());
        var gone = new HashSet<>(earlier.parts);
        for (SourceVersion.Part part : parts) {
            boolean known = gone.remove(part.id());
            if (earlier.unchanged.test(part)) {
                continue;
            }
            execution.cancellation().check();
            RoaringBitmap live = version.live(part, execution);
            RoaringBitmap had = known ? earlier.rows.apply(part.id()) : new RoaringBitmap();
            diff.leave(part.id(), RoaringBitmap.andNot(had, live));
            RoaringBitmap gained = RoaringBitmap.andNot(live, had);
            if (!gained.isEmpty()) {
                diff.arriving.add(new Split(part, gained));
            }
        }
        gone.forEach(part -> diff.leave(part, earlier.rows.apply(part)));
        return diff;
    }

    private void leave(long part, RoaringBitmap rows) {
        if (!rows.isEmpty()) {
            leaving.put(part, rows);
        }
    }
}
