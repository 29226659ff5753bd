package io.monodon.lance.index.text;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/// The names and columns of an inverted index's files.
final class TextFiles {
    static final String METADATA = "metadata.lance";
    static final String PARAMETERS = "params";
    static final String PARTS = "partitions";
    /// Present when a build with the `simple` tokenizer met no script without spaces. Lance does not carry it over.
    static final String SPACED = "monodon:spaced";

    /// Present when only the stop words that all releases of Lance agree on were left out. Lance does not carry it
    /// over.
    static final String AGREED = "monodon:agreed-stop-words";

    /// Present when `icu/split` stands for [Tokenizer#MIXED].
    static final String MIXED = "monodon:mixed";
    /// The layout of Lance 7, which is only read.
    static final Map<String, String> OLDER_LAYOUT =
            Map.of("token_set_format", "fst", "posting_tail_codec", "fixed32_v1");
    static final String OLDER_POSITIONS = "_position";

    static final Field DELETED_FRAGMENTS = Field.notNullable("deleted_fragments", ArrowType.Binary.INSTANCE);
    static final Field TOKEN_MAP = Field.notNullable("_token_fst_bytes", ArrowType.LargeBinary.INSTANCE);
    static final Field TOKEN_COUNT = Field.notNullable("_token_next_id", unsigned(32));
    static final Field TOKEN_BYTES = Field.notNullable("_token_total_length", unsigned(64));
    static final Field ROW_ID = Field.notNullable("_rowid", unsigned(64));
    static final Field DOCUMENT_LENGTH = Field.notNullable("_num_tokens", unsigned(32));
    static final Field BLOCKS = list("_posting", ArrowType.LargeBinary.INSTANCE);
    static final Field BEST_SCORE =
            Field.notNullable("_max_score", new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE));
    static final Field HOLDERS = Field.notNullable("_length", unsigned(32));
    static final Field GAPS = Field.notNullable("_compressed_position", ArrowType.LargeBinary.INSTANCE);
    static final Field GAP_OFFSETS = list("_position_block_offset", unsigned(32));

    private TextFiles() {}

    static String tokens(long part) {
        return "part_" + part + "_tokens.lance";
    }

    static String documents(long part) {
        return "part_" + part + "_docs.lance";
    }

    static String postings(long part) {
        return "part_" + part + "_invert.lance";
    }

    /// The file metadata that names the layout written here.
    static Map<String, String> layout(boolean positions) {
        var layout = new TreeMap<>(Map.of(
                "token_set_format",
                "fst",
                "posting_tail_codec",
                "varint_delta_v1",
                "format_version",
                String.valueOf(TextOptions.FORMAT),
                "posting_block_size",
                String.valueOf(Postings.BLOCK)));
        if (positions) {
            layout.put("positions_layout", "shared_stream_v2");
            layout.put("positions_codec", "packed_delta_v1");
        }
        return layout;
    }

    private static ArrowType unsigned(int bits) {
        return new ArrowType.Int(bits, false);
    }

    private static Field list(String name, ArrowType item) {
        return new Field(name, FieldType.notNullable(ArrowType.List.INSTANCE), List.of(Field.nullable("item", item)));
    }
}
