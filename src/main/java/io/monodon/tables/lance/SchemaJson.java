package io.monodon.tables.lance;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.arrow.Fields;
import io.monodon.arrow.LogicalTypes;
import io.monodon.base.ErrorCode;
import io.monodon.model.Body;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/// Schemas as JSON. The two dialects share a structure but not their type names, and each rejects the other's.
public final class SchemaJson {
    /// The SDK's names, which are Lance's own, where the specification has others.
    private static final Map<String, String> SPEC_NAMES = Map.of(
            "string",
            "utf8",
            "large_string",
            "large_utf8",
            "halffloat",
            "float16",
            "float",
            "float32",
            "double",
            "float64",
            "date32:day",
            "date32",
            "date64:ms",
            "date64");
    /// What the specification's names without a unit mean.
    private static final Map<String, String> IMPLIED = Map.of(
            "timestamp",
            "timestamp:us:-",
            "duration",
            "duration:us",
            "time32",
            "time32:ms",
            "time64",
            "time64:us",
            "boolean",
            "bool");
    /// The specification packs a decimal's precision and scale into one length.
    private static final int PRECISION_UNIT = 1000;

    private SchemaJson() {}

    public static ObjectNode encode(Schema schema, boolean forSdk) {
        ObjectNode json = Body.reply();
        json.set("fields", encode(schema.getFields(), forSdk));
        return json.putPOJO("metadata", schema.getCustomMetadata());
    }

    private static ArrayNode encode(List<Field> fields, boolean forSdk) {
        ArrayNode array = Body.JSON.createArrayNode();
        for (Field field : fields) {
            ObjectNode json = array.addObject().put("name", field.getName()).put("nullable", field.isNullable());
            ObjectNode type = json.putObject("type").put("type", forSdk ? sdkName(field) : specName(field));
            switch (field.getType()) {
                case ArrowType.FixedSizeList list -> type.put("length", list.getListSize());
                case ArrowType.FixedSizeBinary binary -> type.put("length", binary.getByteWidth());
                case ArrowType.Decimal decimal
                when !forSdk -> type.put("length", decimal.getPrecision() * PRECISION_UNIT + decimal.getScale());
                default -> {}
            }
            if (field.getType().isComplex()) {
                type.set("fields", encode(field.getChildren(), forSdk));
            }
            if (!field.getMetadata().isEmpty()) {
                json.putPOJO("metadata", field.getMetadata());
            }
        }
        return array;
    }

    private static String sdkName(Field field) {
        // The SDK has no name for a map, and takes it as the list of entries that it is in memory.
        return field.getType() instanceof ArrowType.Map ? "list" : lanceName(field);
    }

    private static String specName(Field field) {
        if (field.getType() instanceof ArrowType.Decimal decimal) {
            return "decimal" + decimal.getBitWidth();
        }
        String name = lanceName(Fields.withDictionary(field, null));
        return SPEC_NAMES.getOrDefault(name, name.split(":")[0]);
    }

    private static String lanceName(Field field) {
        return switch (field.getType()) {
            case ArrowType.FixedSizeList _ -> "fixed_size_list";
            case ArrowType.FixedSizeBinary _ when field.getDictionary() == null -> "fixed_size_binary";
            case ArrowType.List _ -> "list";
            case ArrowType.LargeList _ -> "large_list";
            default ->
                LogicalTypes.nameOf(new Field(
                        "", new FieldType(true, field.getType(), field.getDictionary()), field.getChildren()));
        };
    }

    /// A nullable field of a type given in either dialect's names.
    public static Field decode(String name, Body type) {
        return decode(name, type, true, Map.of(), 1);
    }

    private static Field decode(String name, Body type, boolean nullable, Map<String, String> metadata, int depth) {
        if (depth > Fields.MAX_DEPTH) {
            throw ErrorCode.LIMIT_EXCEEDED.error(
                    "The type passes the limit of " + Fields.MAX_DEPTH + " levels of nesting");
        }
        List<Field> children = (type.has("fields") ? type.objects("fields") : List.<Body>of())
                .stream()
                        .map(child -> decode(
                                child.text("name"),
                                child.object("type"),
                                child.findFlag("nullable").orElse(true),
                                child.object("metadata").toTexts(),
                                depth + 1))
                        .toList();
        String given = type.text("type");
        if ((given.endsWith("list") || given.equals("map")) && children.size() != 1) {
            throw type.wrong("fields", "one field, the item of the " + given);
        }
        String lanceName = switch (given) {
            case "fixed_size_list" -> given + ":item:" + type.number("length");
            case "fixed_size_binary" -> given + ":" + type.number("length");
            case "decimal128", "decimal256" ->
                "decimal:%s:%d:%d"
                        .formatted(
                                given.substring("decimal".length()),
                                type.number("length") / PRECISION_UNIT,
                                type.number("length") % PRECISION_UNIT);
            default ->
                SPEC_NAMES.keySet().stream()
                        .filter(sdk -> given.equals(SPEC_NAMES.get(sdk)))
                        .findFirst()
                        .orElse(IMPLIED.getOrDefault(given, given));
        };
        return LogicalTypes.toArrow(name, lanceName, nullable, metadata, children);
    }
}
