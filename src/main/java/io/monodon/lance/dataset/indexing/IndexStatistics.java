package io.monodon.lance.dataset.indexing;

import io.monodon.lance.index.Coverage;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.Segment;
import io.monodon.lance.index.vector.LiveRecall;
import io.monodon.lance.table.Snapshot;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// One index of a version.
///
/// @param main its largest segment
/// @param request what would build it again; null for a kind that we do not build
public record IndexStatistics(
        Segment main, @Nullable IndexRequest request, int segments, long indexedRows, long unindexedRows, long bytes) {
    public static IndexStatistics of(Snapshot snapshot, String name) {
        List<Segment> segments = Indexes.segments(snapshot, name);
        Segment main = segments.stream()
                .max(Comparator.comparingLong(Segment::liveRows))
                .orElseThrow(() -> Indexes.notFound(name));
        long unindexed = Coverage.of(snapshot, segments).uncoveredRows();
        return new IndexStatistics(
                main,
                IndexBuilders.recover(main).orElse(null),
                segments.size(),
                snapshot.rowCount() - unindexed,
                unindexed,
                segments.stream().mapToLong(Segment::byteSize).sum());
    }

    /// The kind, by the name that clients know it under.
    public String kind() {
        if (request != null) {
            return request.kind().name();
        }
        String type = main.detailsType().replace("IndexDetails", "").toUpperCase(Locale.ROOT);
        return switch (type) {
            case "INVERTED" -> IndexKind.FTS.name();
            case "" -> "UNKNOWN";
            default -> type;
        };
    }

    public Optional<String> metric() {
        return Optional.ofNullable(request).map(known -> known.parameters().get(IndexRequest.METRIC));
    }

    /// What checks of real searches have shown of a vector index.
    public Optional<LiveRecall.Measured> recall() {
        return request != null && request.kind().isVector()
                ? LiveRecall.of(List.of(main)).measured()
                : Optional.empty();
    }

    /// The index as it counts while a replacement is being built, with every row still to come.
    public IndexStatistics outdated() {
        return new IndexStatistics(main, request, segments, 0, indexedRows + unindexedRows, bytes);
    }
}
