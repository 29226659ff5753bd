package io.monodon.lance.file.v20;

import io.monodon.lance.encoding.Bitmap;
import io.monodon.lance.encoding.BoolValues;
import io.monodon.lance.encoding.Bytes;
import io.monodon.lance.encoding.Compressor;
import io.monodon.lance.encoding.DictionaryEncoder;
import io.monodon.lance.encoding.FixedValues;
import io.monodon.lance.encoding.ListValues;
import io.monodon.lance.encoding.Offsets;
import io.monodon.lance.encoding.PackedStructCodec;
import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VariableValues;
import io.monodon.lance.encoding.VectorValues;
import io.monodon.lance.proto.ArrayProto.ArrayLayout;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/// Lays out one page of version 2.0, gathering its buffers. They may borrow from the values.
final class ArrayEncoder {
    private final @Nullable Compressor compressor;
    private final List<MemorySegment> buffers = new ArrayList<>();

    /// @param compressor for the bytes of strings
    ArrayEncoder(@Nullable Compressor compressor) {
        this.compressor = compressor;
    }

    List<MemorySegment> buffers() {
        return buffers;
    }

    ArrayLayout encode(Values values) {
        if (values instanceof VariableValues strings) {
            return binary(strings);
        }
        if (values instanceof StructValues structs) {
            return packed(structs);
        }
        var nullable = ArrayLayout.Nullable.newBuilder();
        int nulls = values.validity().zeroCount();
        if (nulls > 0 && nulls == values.count()) {
            nullable.getAllNullsBuilder();
        } else if (nulls == 0) {
            nullable.getNoNullsBuilder().setValues(withoutValidity(values));
        } else {
            nullable.getSomeNullsBuilder().setValidity(bits(values.validity())).setValues(withoutValidity(values));
        }
        return ArrayLayout.newBuilder().setNullable(nullable).build();
    }

    private ArrayLayout withoutValidity(Values values) {
        return switch (values) {
            case BoolValues bools -> bits(bools.bits());
            case VectorValues vectors ->
                ArrayLayout.newBuilder()
                        .setFixedSizeList(ArrayLayout.FixedSizeList.newBuilder()
                                .setDimension(vectors.dimension())
                                .setItems(encode(vectors.items())))
                        .build();
            default -> flat(8 * values.plainWidth(), values.plain()).build();
        };
    }

    ArrayLayout lists(ListValues lists) {
        long items = lists.offsets().last();
        return ArrayLayout.newBuilder()
                .setLists(ArrayLayout.Lists.newBuilder()
                        .setEnds(ends(lists.offsets(), lists.validity()))
                        .setNullMark(items + 1)
                        .setItemCount(items))
                .build();
    }

    private ArrayLayout binary(VariableValues strings) {
        var binary = ArrayLayout.Binary.newBuilder()
                .setEnds(ends(strings.offsets(), strings.validity()))
                .setNullMark(strings.offsets().last() + 1);
        if (compressor == null) {
            binary.setData(flat(8, strings.data().contents()));
        } else {
            var packed = new Bytes(null);
            compressor.compress(strings.data().contents(), packed);
            ArrayLayout.Builder data = flat(8, packed.contents());
            data.getFlatBuilder().getCompressionBuilder().setScheme(compressor.name());
            binary.setData(data);
        }
        return ArrayLayout.newBuilder().setBinary(binary).build();
    }

    private ArrayLayout ends(Offsets offsets, Bitmap validity) {
        var ends = new FixedValues(Long.BYTES, null);
        ends.expect(offsets.count());
        long nullMark = offsets.last() + 1;
        for (int i = 0; i < offsets.count(); i++) {
            ends.append(offsets.get(i + 1) + (validity.get(i) ? 0 : nullMark));
        }
        return encode(ends);
    }

    private ArrayLayout packed(StructValues structs) {
        var rows = new Bytes(null);
        PackedStructCodec.of(structs).encodeBlock(structs, 0, structs.count(), rows);
        var packed = ArrayLayout.PackedStruct.newBuilder().setBuffer(add(rows.contents()));
        structs.children().forEach(child -> packed.addChildren(new ArrayEncoder(null).encode(child)));
        return ArrayLayout.newBuilder().setPackedStruct(packed).build();
    }

    /// The page of a column of a dictionary type, or null if its index cannot tell the values apart.
    @Nullable
    ArrayLayout typedDictionary(Values values, ArrowType.Int index) {
        Values entries = values.newBuilder(null);
        var indices = new FixedValues(index.getBitWidth() / 8, null);
        if (!DictionaryEncoder.encode(values, DictionaryEncoder.capacity(index), entries, indices)) {
            return null;
        }
        entries.fillValidity();
        FixedValues renumbered = renumber(indices, values.validity(), 0, entries.count());
        entries.appendNulls(Math.min(1, values.validity().zeroCount()));
        return dictionary(renumbered, entries);
    }

    /// The page of a column of strings, or null if it has too many distinct ones.
    @Nullable
    ArrayLayout stringDictionary(Values values, int mostEntries) {
        Values entries = values.newBuilder(null);
        var indices = new FixedValues(1, null);
        if (!DictionaryEncoder.encode(values, mostEntries, entries, indices)) {
            return null;
        }
        return dictionary(renumber(indices, values.validity(), 1, 0), entries);
    }

    private static FixedValues renumber(FixedValues indices, Bitmap validity, int firstEntry, int nullIndex) {
        FixedValues renumbered = indices.newBuilder(null);
        renumbered.expect(indices.count());
        for (int i = 0; i < indices.count(); i++) {
            renumbered.append(validity.get(i) ? firstEntry + indices.get(i) : nullIndex);
        }
        return renumbered;
    }

    private ArrayLayout dictionary(FixedValues indices, Values entries) {
        return ArrayLayout.newBuilder()
                .setDictionary(ArrayLayout.Dictionary.newBuilder()
                        .setIndices(encode(indices))
                        .setEntries(encode(entries))
                        .setSize(entries.count()))
                .build();
    }

    private ArrayLayout bits(Bitmap bitmap) {
        var bytes = new Bytes(null);
        bitmap.writeTo(bytes, 0, bitmap.length());
        return flat(1, bytes.contents()).build();
    }

    private ArrayLayout.Builder flat(long bits, MemorySegment buffer) {
        return ArrayLayout.newBuilder()
                .setFlat(ArrayLayout.Flat.newBuilder().setBits(bits).setBuffer(add(buffer)));
    }

    private ArrayLayout.BufferRef add(MemorySegment buffer) {
        buffers.add(buffer);
        return ArrayLayout.BufferRef.newBuilder().setIndex(buffers.size() - 1).build();
    }
}
