package io.monodon.lance.index.text;

import com.google.protobuf.Any;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Utf8;
import io.monodon.arrow.value.Kind;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.index.IndexBuilder;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.IndexedColumn;
import io.monodon.lance.index.Segment;
import io.monodon.lance.index.SegmentBuild;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// Builds inverted indexes. A part is written whenever the heap holds enough for one, so memory stays bounded.
public final class TextIndexBuilder implements IndexBuilder {
    private static final long PART_BYTES = 128 << 20;

    @Override
    public Set<IndexKind> kinds() {
        return Set.of(IndexKind.FTS);
    }

    @Override
    public void check(IndexRequest request, IndexedColumn column) {
        Field field = column.field().toArrow();
        boolean list = field.getType() instanceof ArrowType.List || field.getType() instanceof ArrowType.LargeList;
        if (Kind.of(list ? field.getChildren().getFirst() : field) != Kind.TEXT) {
            throw ErrorCode.INVALID_INPUT.error("A full-text index needs strings or lists of them, but '%s' holds %s"
                    .formatted(column.name(), column.field().logicalType()));
        }
        TextOptions.of(request);
    }

    @Override
    public Built build(SegmentBuild build) {
        TextOptions asked = TextOptions.of(build.request());
        if (asked.tokenizer() != Tokenizer.SIMPLE || build.siblings().stream().anyMatch(TextIndexBuilder::isMixed)) {
            return build(build, asked.mended());
        }
        try {
            return build(build, asked);
        } catch (Unspaced _) {
            build.folder().list("").forEach(file -> build.folder().delete(file.path()));
            return build(build, asked.mended());
        }
    }

    private static boolean isMixed(Segment segment) {
        return TextSegment.of(segment).options().tokenizer() == Tokenizer.MIXED;
    }

    /// Those that lack words, and `simple` ones beside a mixed one, which a build in several tasks can leave.
    @Override
    public List<Segment> outdated(List<Segment> segments) {
        boolean mixed = segments.stream().anyMatch(TextIndexBuilder::isMixed);
        return segments.stream()
                .filter(segment -> {
                    TextSegment text = TextSegment.of(segment);
                    TextOptions options = text.options();
                    // Only our own segments are marked as spaced. Lance's may well have the disputed words.
                    boolean lacksWords = text.spaced() && text.mayLackDisputed();
                    return options.tokenizer() == Tokenizer.SIMPLE
                            ? mixed || lacksWords
                            : !options.equals(options.mended());
                })
                .toList();
    }

    /// Stops a build with the `simple` tokenizer at the first text that needs another.
    private static final class Unspaced extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private static Built build(SegmentBuild build, TextOptions options) {
        // Lance makes a query's tokens once for all of an index's segments.
        if (!build.siblings().stream()
                .map(TextSegment::of)
                .allMatch(sibling -> sibling.readable() && sibling.options().equals(options))) {
            throw new UnlikeSiblings();
        }
        var run = new Run(build, options);
        build.forEachBatch(run::add);
        run.writer.write(run.part.finish());
        run.writer.finish();
        return new Built(
                Any.newBuilder()
                        .setTypeUrl("/lance.table." + TextSegment.DETAILS)
                        .setValue(options.toDetails().toByteString())
                        .build(),
                TextOptions.FORMAT);
    }

    private static boolean holdsUnspaced(Slots values) {
        Slots texts = values.children().isEmpty() ? values : values.children().getFirst();
        return !Utf8.isAscii(texts.data().asSlice(0, texts.start(texts.count())))
                && IntStream.range(0, texts.count())
                        .anyMatch(row -> !texts.isNull(row)
                                && !Utf8.isAscii(texts.bytes(row))
                                && Tokenizer.hasUnspaced(texts.text(row)));
    }

    @Override
    public Optional<IndexRequest> recover(Segment segment) {
        return Optional.of(segment)
                .filter(TextSegment::isText)
                .map(text -> Segment.ifReadable(() -> TextSegment.of(text)))
                .map(text ->
                        new IndexRequest(segment.name(), segment.column().name(), IndexKind.FTS, text.parameters()));
    }

    @Override
    public void prewarm(Segment segment, Execution execution) {
        TextSegment text = TextSegment.of(segment);
        if (text.readable()) {
            IndexBuilder.super.prewarm(segment, execution);
            for (long number : text.parts()) {
                var part = new StoredPart(segment, number, text.options().older(), execution.allocator());
                var _ = part.tokens();
                var _ = part.documents();
            }
        }
    }

    /// How a segment that [#recover] knows makes its tokens, in Lance's JSON.
    public static String tokenizerOf(Segment segment) {
        return TextSegment.of(segment).options().toJson();
    }

    private static final class Run {
        final SegmentBuild build;
        final TextOptions options;
        final TextWriter writer;
        PartBuilder part;
        long rows;

        Run(SegmentBuild build, TextOptions options) {
            this.build = build;
            this.options = options;
            writer = new TextWriter(build, options);
            part = new PartBuilder(options, options.positions(), _ -> true);
        }

        void add(FieldVector values, long[] rowIds) {
            if (options.tokenizer() == Tokenizer.SIMPLE && holdsUnspaced(new Slots(values))) {
                throw new Unspaced();
            }
            // A character can start many n-grams, so those are taken in smaller steps.
            int grams = options.tokenizer() == Tokenizer.NGRAM
                    ? 4 * (options.longestGram() - options.shortestGram() + 1)
                    : 1;
            int step = Math.ceilDiv(rowIds.length, grams);
            for (int from = 0; from < rowIds.length; from += step) {
                part.add(values, rowIds, from, Math.min(rowIds.length, from + step));
                if (part.byteSize() > PART_BYTES) {
                    writer.write(part.finish());
                    part = new PartBuilder(options, options.positions(), _ -> true);
                }
            }
            rows += rowIds.length;
            build.progress().accept((double) rows / build.rowCount());
        }
    }
}
