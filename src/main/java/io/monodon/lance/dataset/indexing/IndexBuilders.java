package io.monodon.lance.dataset.indexing;

import io.monodon.base.ErrorCode;
import io.monodon.lance.index.IndexBuilder;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.Segment;
import io.monodon.lance.index.scalar.IndexSearch;
import io.monodon.lance.index.text.TextIndexBuilder;
import io.monodon.lance.index.vector.VectorIndexBuilder;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// The builder of each kind of index.
public final class IndexBuilders {
    private static final List<IndexBuilder> ALL = Stream.<IndexBuilder>concat(
                    IndexSearch.KINDS.stream(), Stream.of(new VectorIndexBuilder(), new TextIndexBuilder()))
            .toList();

    private IndexBuilders() {}

    public static IndexBuilder of(IndexKind kind) {
        return ALL.stream()
                .filter(builder -> builder.kinds().contains(kind))
                .findFirst()
                .orElseThrow(() -> ErrorCode.UNSUPPORTED.error("Monodon does not build %s indexes; it builds %s"
                        .formatted(
                                kind,
                                ALL.stream()
                                        .flatMap(builder -> builder.kinds().stream())
                                        .sorted()
                                        .toList())));
    }

    /// A request that builds more segments like this one. Empty if no builder knows its kind.
    public static Optional<IndexRequest> recover(Segment segment) {
        return ALL.stream()
                .flatMap(builder -> builder.recover(segment).stream())
                .findFirst();
    }

    /// As [IndexBuilder#outdated], for the segments of one index.
    public static List<Segment> outdated(List<Segment> segments) {
        return segments.stream()
                .findFirst()
                .flatMap(IndexBuilders::recover)
                .map(request -> of(request.kind()).outdated(segments))
                .orElse(List.of());
    }
}
