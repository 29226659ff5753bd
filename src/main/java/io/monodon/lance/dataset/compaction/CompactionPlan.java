package io.monodon.lance.dataset.compaction;

import io.monodon.lance.dataset.Fragments;
import io.monodon.lance.index.Segment;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Chooses what one compaction rewrites. Unasked, work is done only where it saves more than it writes: [Rewrites] keep
/// the manifest and the deleted rows in bounds, and [SizeTiers] the number of fragments.
public final class CompactionPlan {
    /// How much rewriting a table is worth now.
    public enum Effort {
        /// Only merges that take a moment, which can go on beside any other work.
        LIGHT,
        /// Writes go on, so only what has piled up is merged.
        BUSY,
        /// Writes have paused, and have paid for merging all that can be.
        QUIET,
        /// Before the rows that no index has are indexed, and can no longer be merged with newer ones.
        UNINDEXED,
        /// Someone asked. That also copies a clone's rows, and drops deleted rows even where the manifest grows by it.
        FULL
    }

    /// What the new fragments should be like.
    ///
    /// @param idBytes what the whole table's row ids may take in the manifest before blank rows fill their gaps
    public record Shape(int targetRows, int idBytes) implements Serializable {}

    private final Shape shape;
    private final Effort effort;
    private final Predicate<TableFragment> free;
    private @Nullable List<List<TableFragment>> rewrites;

    public CompactionPlan(int targetRows, Effort effort) {
        this(targetRows, effort, _ -> true);
    }

    /// @param free whether no other job is at work on a fragment
    public CompactionPlan(int targetRows, Effort effort, Predicate<TableFragment> free) {
        shape = new Shape(targetRows, effort == Effort.FULL ? Rewrites.MOST_ID_BYTES : Rewrites.SMALL_ID_BYTES / 2);
        this.effort = effort;
        this.free = free;
    }

    Shape shape() {
        return shape;
    }

    /// The groups of fragments to write anew. A compaction asks twice, and holds writers up the second time, so the
    /// rewrites, which take long to choose, stay those of the first.
    public List<List<TableFragment>> groups(Snapshot snapshot) {
        // A clone's readers need the right to read its source, which a copy that nobody asked for would undo.
        Predicate<TableFragment> movable =
                free.and(fragment -> effort == Effort.FULL || !snapshot.isBorrowed(fragment));
        if (rewrites == null) {
            rewrites = effort == Effort.LIGHT || effort == Effort.UNINDEXED
                    ? List.of()
                    : new Rewrites(snapshot, shape, effort == Effort.FULL).among(movable);
        }
        List<List<TableFragment>> kept = rewrites.stream()
                .map(group -> group.stream()
                        .map(fragment -> snapshot.manifest().findFragment(fragment.id()))
                        .filter(Objects::nonNull)
                        .toList())
                .filter(group -> !group.isEmpty())
                .toList();
        Set<TableFragment> taken = kept.stream().flatMap(List::stream).collect(Collectors.toSet());
        return Stream.concat(
                        kept.stream(),
                        new SizeTiers(snapshot, shape.targetRows, effort)
                                .among(movable.and(fragment -> !taken.contains(fragment))).stream())
                .sorted(Comparator.comparingLong(group -> group.getFirst().id()))
                .toList();
    }

    /// About how many bytes it takes to write a table's rows and indexes anew.
    public static long bytesToRewrite(Snapshot snapshot) {
        return Fragments.sum(
                        snapshot.fragments(),
                        fragment -> snapshot.isBorrowed(fragment)
                                ? fragment.byteSize()
                                : Fragments.bytes(snapshot, fragment))
                + Segment.all(snapshot).stream().mapToLong(Segment::byteSize).sum();
    }

    /// Whether its row ids take so much of each manifest that a rewrite should not wait long.
    public static boolean hasScatteredIds(Snapshot snapshot) {
        return Fragments.sum(snapshot.fragments(), TableFragment::idBytes) > Rewrites.SMALL_ID_BYTES;
    }
}
