package io.monodon.lance.index.text;

import com.google.protobuf.Any;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.index.IndexBuilder;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.IndexedColumn;
import io.monodon.lance.index.Segment;
import io.monodon.lance.index.SegmentBuild;
import java.util.Optional;
import java.util.Set;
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
        ArrowType type = (list ? field.getChildren().getFirst() : field).getType();
        if (!(type instanceof ArrowType.Utf8 || type instanceof ArrowType.LargeUtf8)) {
            throw ErrorCode.INVALID_INPUT.error("A full-text index needs strings or lists of them, but '%s' holds %s"
                    .formatted(column.name(), column.field().logicalType()));
        }
        TextOptions.of(request);
    }

    @Override
    public Built build(SegmentBuild build) {
        var options = TextOptions.of(build.request());
        var run = new Run(build, options);
        build.forEachBatch(run::add);
        // An index that exists must go on taking rows; searches that it cannot answer are refused one by one.
        boolean isNew = Segment.all(build.snapshot()).stream()
                .noneMatch(segment -> segment.name().equals(build.request().name()));
        if (isNew && 2 * run.unsplit > run.texts) {
            throw unspaced("Column '" + build.column().name() + "'");
        }
        run.writer.write(run.part);
        run.writer.finish();
        return new Built(
                Any.newBuilder()
                        .setTypeUrl("/lance.table." + TextSegment.DETAILS)
                        .setValue(options.toDetails().toByteString())
                        .build(),
                TextOptions.FORMAT);
    }

    static MonodonException unspaced(String what) {
        return ErrorCode.UNSUPPORTED.error(what + " is in a script without spaces, which the 'simple' tokenizer cannot"
                + " split into words; create the index with the 'ngram' tokenizer");
    }

    @Override
    public Optional<IndexRequest> recover(Segment segment) {
        try {
            return Optional.of(segment)
                    .filter(TextSegment::isText)
                    .map(text -> new IndexRequest(
                            text.name(),
                            text.column().name(),
                            IndexKind.FTS,
                            TextSegment.of(text).parameters()));
        } catch (MonodonException e) {
            if (e.code() == ErrorCode.UNSUPPORTED) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static final class Run {
        final SegmentBuild build;
        final Analyzer analyzer;
        final TextWriter writer;
        final boolean positions;
        MemoryPart part;
        long rows;
        long texts;
        long unsplit;

        Run(SegmentBuild build, TextOptions options) {
            this.build = build;
            analyzer = new Analyzer(options);
            writer = new TextWriter(build, options);
            positions = options.positions();
            part = new MemoryPart(analyzer, positions, _ -> true);
        }

        void add(FieldVector values, long[] rowIds) {
            for (int i = 0; i < rowIds.length; i++) {
                String text = MemoryPart.textAt(values, i);
                texts += text == null ? 0 : 1;
                unsplit += text != null && analyzer.cannotSplit(text) ? 1 : 0;
                part.add(rowIds[i], text);
                if (part.byteSize() > PART_BYTES) {
                    writer.write(part);
                    part = new MemoryPart(analyzer, positions, _ -> true);
                }
            }
            rows += rowIds.length;
            build.progress().accept((double) rows / build.rowCount());
        }
    }
}
