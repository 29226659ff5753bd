package io.monodon.parquet;

import static io.monodon.lance.encoding.Malformed.require;

import io.monodon.arrow.Utf8;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VariableValues;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/// Appends many values of a plain page at once.
interface PlainDecoder {
    /// Moves `page` past them.
    void append(ByteBuffer page, int count, Values into);

    /// Null for a column whose values are converted one by one, by a [ValueDecoder].
    static @Nullable PlainDecoder of(ParquetColumn.Leaf leaf, boolean exact) {
        PrimitiveType stored = leaf.stored().getPrimitiveType();
        ArrowType type = leaf.field().getType();
        int width = ValueDecoder.plainWidth(leaf);
        if (width > 0) {
            return (page, count, into) -> {
                into.appendPlain(MemorySegment.ofBuffer(page), 0, count);
                page.position(page.position() + count * width);
            };
        }
        return switch (stored.getPrimitiveTypeName()) {
            case INT32, INT64 ->
                type instanceof ArrowType.Decimal decimal && decimal.getBitWidth() == 128
                        ? (page, count, into) ->
                                decimals(page, count, stored.getPrimitiveTypeName() == PrimitiveTypeName.INT64, into)
                        : null;
            case BINARY ->
                type instanceof ArrowType.Utf8 || type instanceof ArrowType.Binary
                        ? (page, count, into) -> strings(
                                page, count, type instanceof ArrowType.Utf8 ? stored : null, exact, (VariableValues)
                                        into)
                        : null;
            default -> null;
        };
    }

    private static void decimals(ByteBuffer page, int count, boolean wide, Values into) {
        var halves = new long[2 * count];
        for (int i = 0; i < count; i++) {
            long unscaled = wide ? page.getLong() : page.getInt();
            halves[2 * i] = unscaled;
            halves[2 * i + 1] = unscaled >> 63;
        }
        into.appendPlain(MemorySegment.ofArray(halves), 0, count);
    }

    /// @param text the column, if it must hold UTF-8
    private static void strings(
            ByteBuffer page, int count, @Nullable PrimitiveType text, boolean exact, VariableValues into) {
        var ends = new int[count];
        int size = 0;
        for (int i = 0, at = page.position(); i < count; i++) {
            int length = page.getInt(at);
            at += Integer.BYTES;
            require(length >= 0 && length <= page.limit() - at, "a page ends within a string");
            at += length;
            ends[i] = size += length;
        }
        var bytes = new byte[size];
        for (int i = 0, start = 0; i < count; start = ends[i++]) {
            page.position(page.position() + Integer.BYTES).get(bytes, start, ends[i] - start);
        }
        if (text == null || Utf8.isAscii(MemorySegment.ofArray(bytes))) {
            into.data().append(bytes, size);
            into.offsets().append(ends, count);
            return;
        }
        for (int i = 0, start = 0; i < count; start = ends[i++]) {
            byte[] value = ValueDecoder.valid(Arrays.copyOfRange(bytes, start, ends[i]), text, exact);
            into.data().append(value, value.length);
            into.endValue();
        }
    }
}
