package io.monodon.lance.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Fields;
import io.monodon.arrow.LogicalTypes;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.value.Jsonb;
import io.monodon.arrow.value.JsonbEncoder;
import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// JSON columns, which are text (`arrow.json`) outside the engine and [Jsonb] (`lance.json`) inside.
public final class Json {
    private Json() {}

    /// The schema as clients see it.
    public static Schema asText(Schema schema) {
        return Fields.rewrite(schema, field -> Types.isJson(field) ? asText(field) : field);
    }

    /// The batches as clients see them. The result owns `batches`.
    public static BatchStream asText(BatchStream batches, BufferAllocator allocator) {
        boolean hasJson = batches.schema().getFields().stream().anyMatch(Json::isWithin);
        return hasJson ? Conform.to(asText(batches.schema()), batches, allocator) : batches;
    }

    private static boolean isWithin(Field field) {
        return Types.isJson(field) || field.getChildren().stream().anyMatch(Json::isWithin);
    }

    private static Field asText(Field field) {
        var metadata = new TreeMap<>(field.getMetadata());
        metadata.put(LogicalTypes.EXTENSION_NAME, "arrow.json");
        return new Field(
                field.getName(), new FieldType(field.isNullable(), ArrowType.Utf8.INSTANCE, null, metadata), List.of());
    }

    /// Converts to or from JSONB. Uploaded JSONB is encoded afresh, which also checks it.
    static BiConsumer<FieldVector, Slots> between(Field from, Field to, String path) {
        if (!(Types.isJson(from) || LosslessCast.isText(from.getType()))
                || !(Types.isJson(to) || LosslessCast.isText(to.getType()))) {
            throw LosslessCast.impossible(from, to, path);
        }
        boolean decode = Types.isJson(from);
        boolean encode = Types.isJson(to);
        return (target, source) -> {
            var values = new ArrayList<byte @Nullable []>(source.count());
            try {
                for (int row = 0; row < source.count(); row++) {
                    if (source.isNull(row)) {
                        values.add(null);
                    } else {
                        String text = decode
                                ? Jsonb.of(source.bytes(row).toArray(ValueLayout.JAVA_BYTE))
                                        .toString()
                                : source.text(row);
                        values.add(encode ? JsonbEncoder.encode(text) : text.getBytes(UTF_8));
                    }
                }
            } catch (IllegalArgumentException e) {
                throw ErrorCode.INVALID_INPUT.error("Column '" + path + "' holds " + e.getMessage(), e);
            }
            Vectors.fillBytes(target, values);
        };
    }
}
