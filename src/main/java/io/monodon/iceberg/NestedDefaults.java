package io.monodon.iceberg;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/// The defaults of structs, lists and maps, for which Iceberg's library has no place. In memory they are packed into
/// the field's `doc`, which the library carries through every change of a schema. [DefaultsJson] packs and unpacks
/// them, so that files and replies follow the specification.
public final class NestedDefaults {
    static final String INITIAL = "initial-default";
    /// Starts a `doc` whose rest is a JSON object with the field's defaults and its real `doc`.
    static final String MARK = "\0";

    private static final ObjectMapper MAPPER = new ObjectMapper();

    private NestedDefaults() {}

    /// The field's comment, as its author wrote it.
    public static @Nullable String doc(Types.NestedField field) {
        return unpack(field.doc()).isPresent() ? packed(field, "doc").textValue() : field.doc();
    }

    /// The nested fields, at any depth, that have an initial default.
    public static List<Types.NestedField> withInitial(Schema schema) {
        return TypeUtil.indexById(schema.asStruct()).values().stream()
                .filter(NestedDefaults::hasInitial)
                .toList();
    }

    static boolean hasInitial(Types.NestedField field) {
        return !packed(field, INITIAL).isMissingNode();
    }

    /// What a field of any type holds in rows that are older than it, as a value of a generic record.
    static @Nullable Object initial(Types.NestedField field) {
        return hasInitial(field)
                ? value(field.type(), packed(field, INITIAL))
                : GenericDataUtil.internalToGeneric(field.type(), field.initialDefault());
    }

    static Optional<ObjectNode> unpack(@Nullable String doc) {
        try {
            return doc != null && doc.startsWith(MARK)
                    ? Optional.of(MAPPER.readValue(doc.substring(MARK.length()), ObjectNode.class))
                    : Optional.empty();
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static JsonNode packed(Types.NestedField field, String key) {
        return unpack(field.doc()).map(packed -> packed.path(key)).orElse(MissingNode.getInstance());
    }

    private static @Nullable Object value(Type type, JsonNode json) {
        if (json.isNull()) {
            return null;
        }
        return switch (type) {
            case Types.StructType struct -> {
                GenericRecord row = GenericRecord.create(struct);
                struct.fields().forEach(member -> row.setField(member.name(), initial(member)));
                yield row;
            }
            case Types.ListType list ->
                json.valueStream().map(item -> value(list.elementType(), item)).toList();
            case Types.MapType map -> {
                var entries = new LinkedHashMap<@Nullable Object, @Nullable Object>();
                for (int i = 0; i < json.path("keys").size(); i++) {
                    entries.put(
                            value(map.keyType(), json.path("keys").path(i)),
                            value(map.valueType(), json.path("values").path(i)));
                }
                yield entries;
            }
            default -> GenericDataUtil.internalToGeneric(type, SingleValueParser.fromJson(type, json.toString()));
        };
    }
}
