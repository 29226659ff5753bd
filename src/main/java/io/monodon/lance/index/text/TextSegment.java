package io.monodon.lance.index.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.InvalidProtocolBufferException;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.file.FileReader;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.Segment;
import io.monodon.lance.proto.TextDetails;
import java.util.List;
import java.util.Map;

/// What a segment's metadata file says.
record TextSegment(Map<String, String> parameters, TextOptions options, List<Long> parts) {
    static final String DETAILS = "InvertedIndexDetails";

    static boolean isText(Segment segment) {
        return segment.detailsType().equals(DETAILS);
    }

    /// Fails with `UNSUPPORTED` if its layout or its tokens are not the ones known here.
    static TextSegment of(Segment segment) {
        return segment.cached(
                TextFiles.METADATA,
                TextSegment.class,
                () -> read(segment),
                read -> 1000 + 4L * read.parameters.toString().length());
    }

    private static TextSegment read(Segment segment) {
        // The stemmer and the stop words are not recorded, and were others in releases that name no format here.
        TextDetails details = details(segment);
        if (details.getPostingFormat() != TextOptions.FORMAT || details.getGranularity() != 0) {
            throw unsupported(segment);
        }
        Map<String, String> metadata;
        try (FileReader file = segment.open(TextFiles.METADATA)) {
            metadata = file.schema().toArrow().getCustomMetadata();
        }
        Map<String, String> parameters = TextOptions.parametersIn(metadata.getOrDefault(TextFiles.PARAMETERS, "{}"));
        var options = TextOptions.of(new IndexRequest(segment.name(), "", IndexKind.FTS, parameters));
        if (!metadata.entrySet()
                        .containsAll(TextFiles.layout(options.positions()).entrySet())
                || !metadata.keySet().containsAll(List.of(TextFiles.PARAMETERS, TextFiles.PARTS))) {
            throw unsupported(segment);
        }
        JsonNode parts = TextOptions.parse(
                metadata.getOrDefault(TextFiles.PARTS, ""), ErrorCode.DAMAGED_FILE, "An index's 'partitions'");
        return new TextSegment(
                parameters,
                options,
                parts.valueStream()
                        .map(part -> part.bigIntegerValue().longValue())
                        .toList());
    }

    private static TextDetails details(Segment segment) {
        try {
            return TextDetails.parseFrom(segment.stored().getDetails().getValue());
        } catch (InvalidProtocolBufferException e) {
            throw ErrorCode.DAMAGED_FILE.error("Index '" + segment.name() + "' has damaged details", e);
        }
    }

    private static MonodonException unsupported(Segment segment) {
        return ErrorCode.UNSUPPORTED.error("Full-text index '" + segment.name()
                + "' is from an older Lance or in a layout that Monodon does not read; create it again");
    }
}
