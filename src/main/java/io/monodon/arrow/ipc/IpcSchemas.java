package io.monodon.arrow.ipc;

import io.monodon.arrow.Fields;
import io.monodon.arrow.TimeScale;
import io.monodon.base.ErrorCode;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Reads and checks an uploaded schema.
final class IpcSchemas {
    private int fields;
    private long textBytes;

    private IpcSchemas() {}

    static Schema read(org.apache.arrow.flatbuf.Schema sent) {
        if (sent.endianness() != Endianness.Little) {
            throw Ipc.invalid("it is big-endian");
        }
        // Parts of a flatbuffer can be shared or cyclic, so its size is measured before it is expanded.
        var size = new IpcSchemas();
        size.measure(sent.customMetadataLength(), sent::customMetadata);
        for (int i = 0; i < sent.fieldsLength(); i++) {
            size.measure(sent.fields(i), 1);
        }
        return Fields.rewrite(Schema.convertSchema(sent), IpcSchemas::check);
    }

    private void measure(org.apache.arrow.flatbuf.Field field, int depth) {
        if (depth > Fields.MAX_DEPTH || ++fields > Ipc.MAX_FIELDS) {
            throw ErrorCode.LIMIT_EXCEEDED.error("The schema passes the limit of %d fields or %d levels of nesting"
                    .formatted(Ipc.MAX_FIELDS, Fields.MAX_DEPTH));
        }
        measure(field.nameAsByteBuffer());
        measure(field.customMetadataLength(), field::customMetadata);
        if (field.typeType() == org.apache.arrow.flatbuf.Type.Timestamp) {
            var timestamp = new org.apache.arrow.flatbuf.Timestamp();
            field.type(timestamp);
            measure(timestamp.timezoneAsByteBuffer());
        } else if (field.typeType() == org.apache.arrow.flatbuf.Type.Union) {
            throw ErrorCode.INVALID_INPUT.error("Lance cannot store the union type of column '" + field.name() + "'");
        }
        for (int i = 0; i < field.childrenLength(); i++) {
            measure(field.children(i), depth + 1);
        }
    }

    private void measure(int count, IntFunction<KeyValue> metadata) {
        for (int i = 0; i < count; i++) {
            measure(metadata.apply(i).keyAsByteBuffer());
            measure(metadata.apply(i).valueAsByteBuffer());
        }
    }

    private void measure(@Nullable ByteBuffer text) {
        textBytes += 1 + (text == null ? 0 : text.remaining());
        if (textBytes > Ipc.MAX_HEADER_BYTES) {
            throw ErrorCode.LIMIT_EXCEEDED.error("The schema passes the limit of " + Ipc.MAX_HEADER_BYTES + " bytes");
        }
    }

    private static Field check(Field field) {
        Field named = Fields.named(field, Objects.requireNonNullElse(field.getName(), ""));
        List<Field> children = field.getChildren();
        boolean sound = switch (field.getType()) {
            case ArrowType.Struct _ ->
                children.stream().map(Field::getName).distinct().count() == children.size();
            case ArrowType.Map _ -> children.size() == 1 && isEntries(children.getFirst());
            case ArrowType.FixedSizeList list -> children.size() == 1 && list.getListSize() > 0;
            case ArrowType.List _, ArrowType.LargeList _ -> children.size() == 1;
            default -> children.isEmpty() && isStorable(field.getType());
        };
        if (!sound
                || (field.getDictionary() != null
                        && !isStorable(field.getDictionary().getIndexType()))) {
            throw ErrorCode.INVALID_INPUT.error("Lance cannot store the type of column " + named);
        }
        return named;
    }

    private static boolean isEntries(Field entries) {
        return entries.getType() instanceof ArrowType.Struct
                && !entries.isNullable()
                && entries.getChildren().size() == 2
                && !entries.getChildren().getFirst().isNullable();
    }

    private static boolean isStorable(ArrowType type) {
        return switch (type) {
            case ArrowType.Int integer -> Set.of(8, 16, 32, 64).contains(integer.getBitWidth());
            case ArrowType.Decimal decimal ->
                decimal.getPrecision() > 0
                        && decimal.getPrecision() <= Map.of(128, 38, 256, 76).getOrDefault(decimal.getBitWidth(), 0)
                        && decimal.getScale() == (byte) decimal.getScale();
            case ArrowType.Time time -> time.getBitWidth() == (TimeScale.nanosPerUnit(time) >= 1_000_000 ? 32 : 64);
            case ArrowType.FixedSizeBinary binary -> binary.getByteWidth() > 0;
            case ArrowType.Interval _, ArrowType.ListView _, ArrowType.LargeListView _ -> false;
            case ArrowType.RunEndEncoded _, ArrowType.ExtensionType _ -> false;
            default -> true;
        };
    }

    static Field withoutViews(Field field) {
        return switch (field.getType()) {
            case ArrowType.Utf8View _ -> Fields.withType(field, ArrowType.Utf8.INSTANCE);
            case ArrowType.BinaryView _ -> Fields.withType(field, ArrowType.Binary.INSTANCE);
            default -> field;
        };
    }
}
