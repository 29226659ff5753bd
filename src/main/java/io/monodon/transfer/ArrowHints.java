package io.monodon.transfer;

import io.monodon.arrow.Fields;
import io.monodon.lance.schema.Blobs;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/// What Arrow's writers record in a Parquet file beyond its own types: lengths of vectors, time zones, durations and
/// blobs.
final class ArrowHints {
    static final String KEY = "ARROW:schema";

    private ArrowHints() {}

    static List<Field> apply(List<Field> columns, Map<String, String> metadata) {
        String encoded = metadata.get(KEY);
        if (encoded == null) {
            return columns;
        }
        try {
            return apply(
                    columns,
                    Schema.deserializeMessage(
                                    ByteBuffer.wrap(Base64.getDecoder().decode(encoded)))
                            .getFields());
        } catch (IllegalArgumentException _) {
            // It names a type that Arrow's Java library lacks, such as decimal32. Parquet's own types still hold.
            return columns;
        }
    }

    private static List<Field> apply(List<Field> fields, List<Field> hints) {
        Map<String, Field> named =
                hints.stream().collect(Collectors.toMap(Field::getName, hint -> hint, (first, _) -> first));
        return fields.stream()
                .map(field -> apply(field, named.getOrDefault(field.getName(), field)))
                .toList();
    }

    private static Field apply(Field field, Field hint) {
        if (Blobs.isMarked(hint.getMetadata())) {
            return new Field(
                    field.getName(),
                    new FieldType(field.isNullable(), hint.getType(), null, hint.getMetadata()),
                    hint.getChildren());
        }
        return switch (field.getType()) {
            case ArrowType.Struct _ -> Fields.withChildren(field, apply(field.getChildren(), hint.getChildren()));
            case ArrowType.List _
            when hint.getChildren().size() == 1 ->
                Fields.withChildren(
                        hint.getType() instanceof ArrowType.FixedSizeList
                                ? Fields.withType(field, hint.getType())
                                : field,
                        List.of(apply(
                                field.getChildren().getFirst(),
                                hint.getChildren().getFirst())));
            case ArrowType.Int stored
            when stored.getBitWidth() == Long.SIZE && hint.getType() instanceof ArrowType.Duration ->
                Fields.withType(field, hint.getType());
            case ArrowType.Timestamp stored
            when stored.getTimezone() != null
                    && hint.getType() instanceof ArrowType.Timestamp given
                    && given.getTimezone() != null ->
                Fields.withType(field, new ArrowType.Timestamp(stored.getUnit(), given.getTimezone()));
            default -> field;
        };
    }
}
