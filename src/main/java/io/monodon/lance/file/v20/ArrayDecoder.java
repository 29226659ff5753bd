package io.monodon.lance.file.v20;

import io.monodon.lance.encoding.Malformed;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.page.Fetch;
import io.monodon.lance.file.page.PageSource;
import io.monodon.lance.proto.ArrayProto.ArrayLayout;
import java.lang.foreign.MemorySegment;

/// One node in the layout of a version 2.0 page. Each part of an array, such as its validity, has its own buffer.
public interface ArrayDecoder {
    static ArrayDecoder of(ArrayLayout layout, PageSource source) {
        return switch (layout.getKindCase()) {
            case FLAT -> new FlatArray(layout.getFlat(), source);
            case NULLABLE -> NullableArray.of(layout.getNullable(), source);
            case STRUCT_HEADER -> NullableArray.ALL_NULL;
            case FIXED_SIZE_LIST ->
                new VectorArray(
                        layout.getFixedSizeList().getDimension(),
                        of(layout.getFixedSizeList().getItems(), source));
            case BINARY -> BinaryArray.of(layout.getBinary(), source);
            case DICTIONARY -> new DictionaryArray(layout.getDictionary(), source);
            case FSST -> FsstArray.of(layout.getFsst(), source);
            case PACKED_STRUCT -> PackedArray.of(layout.getPackedStruct(), source);
            default -> throw new Malformed("a page has an encoding that its file version does not have");
        };
    }

    /// Names the bytes of these values, and says whether all are at hand.
    boolean plan(Fetch fetch, long from, long to);

    /// Appends values, and their validity if this node knows it.
    void decode(Fetch fetch, long from, long to, Values out);

    /// The bytes of each value if they are stored plain and none is null; otherwise -1.
    default long plainWidth() {
        return -1;
    }

    /// The stored bytes of values that have a [#plainWidth].
    default MemorySegment plain(Fetch fetch, long from, long to) {
        throw new Malformed("a page's values are not plain");
    }

    /// About how many bytes all of a page's strings take once decoded.
    default long decodedBytes(PageSource source, Values shape) {
        return source.storedBytes();
    }
}
