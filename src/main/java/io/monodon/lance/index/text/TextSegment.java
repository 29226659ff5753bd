package io.monodon.lance.index.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.InvalidProtocolBufferException;
import io.monodon.base.ErrorCode;
import io.monodon.lance.file.FileReader;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.Segment;
import io.monodon.lance.proto.TextDetails;
import io.monodon.lance.table.IndexUpkeep;
import java.util.List;
import java.util.Map;

/// What a segment's metadata file says.
///
/// @param parameters those of a request that builds more like it
/// @param readable false when its layout, or the release that made its tokens, is not one known here
/// @param spaced whether it is known to hold no text in a script without spaces
/// @param mayLackDisputed whether its builder may have left out the stop words that only some releases have
public record TextSegment(
        Map<String, String> parameters,
        TextOptions options,
        List<Long> parts,
        boolean readable,
        boolean spaced,
        boolean mayLackDisputed) {
    static final String DETAILS = "InvertedIndexDetails";

    public static boolean isText(Segment segment) {
        return segment.detailsType().equals(DETAILS);
    }

    /// Fails with `UNSUPPORTED` if no such tokens can be made here.
    static TextSegment of(Segment segment) {
        return segment.cached(
                TextFiles.METADATA,
                TextSegment.class,
                () -> read(segment),
                read -> 1000 + 4L * read.parameters.toString().length());
    }

    /// Whether it holds all that a search with the mended options would find for a text.
    boolean answers(String text, boolean fuzzy) {
        if (!readable || options.isIcuForSimple() || (mayLackDisputed && new Analyzer(options).hasDisputedWord(text))) {
            return false;
        }
        if (options.dropsForeignWords()) {
            return !fuzzy && new Analyzer(options).tokens(text).equals(new Analyzer(options.mended()).tokens(text));
        }
        return options.tokenizer() != Tokenizer.SIMPLE || spaced || !Tokenizer.hasUnspaced(text);
    }

    private static TextSegment read(Segment segment) {
        TextDetails details = details(segment);
        if (details.getGranularity() != 0 || (!details.hasPostingFormat() && !hasMetadata(segment))) {
            throw ErrorCode.UNSUPPORTED.error("Full-text index '" + segment.name()
                    + "' is of a form that Monodon does not read; create it again");
        }
        Map<String, String> metadata;
        try (FileReader file = segment.open(TextFiles.METADATA)) {
            metadata = file.schema().toArrow().getCustomMetadata();
        }
        Map<String, String> asked = TextOptions.parametersIn(metadata.getOrDefault(TextFiles.PARAMETERS, "{}"));
        var options = TextOptions.of(new IndexRequest(segment.name(), "", IndexKind.FTS, asked));
        boolean mixed = metadata.containsKey(TextFiles.MIXED);
        if (mixed || options.isIcuForSimple()) {
            asked = TextOptions.parametersIn(options.asSimple().toJson());
            options = mixed ? options.asSimple().mended() : options;
        }
        // The stemmer and the stop words are not recorded. They changed in releases that name no format in the details.
        boolean current = details.getPostingFormat() == TextOptions.FORMAT
                && !IndexUpkeep.holdsAddresses(segment.stored())
                && metadata.entrySet()
                        .containsAll(TextFiles.layout(options.positions()).entrySet());
        boolean older = !details.hasPostingFormat()
                && metadata.entrySet().containsAll(TextFiles.OLDER_LAYOUT.entrySet())
                && options.knowsOlder()
                && segment.column().field().children().isEmpty();
        JsonNode parts = TextOptions.parse(
                metadata.getOrDefault(TextFiles.PARTS, "[]"), ErrorCode.DAMAGED_FILE, "An index's 'partitions'");
        return new TextSegment(
                asked,
                older ? options.asOlder() : options,
                parts.valueStream()
                        .map(part -> part.bigIntegerValue().longValue())
                        .toList(),
                (current || older) && metadata.keySet().containsAll(List.of(TextFiles.PARAMETERS, TextFiles.PARTS)),
                metadata.containsKey(TextFiles.SPACED),
                !older && options.leavesStopWordsOpen() && !metadata.containsKey(TextFiles.AGREED));
    }

    private static boolean hasMetadata(Segment segment) {
        return segment.folder().list("").stream().anyMatch(file -> file.path().equals(TextFiles.METADATA));
    }

    private static TextDetails details(Segment segment) {
        try {
            return TextDetails.parseFrom(segment.stored().getDetails().getValue());
        } catch (InvalidProtocolBufferException e) {
            throw ErrorCode.DAMAGED_FILE.error("Index '" + segment.name() + "' has damaged details", e);
        }
    }
}
