package io.monodon.arrow;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/// Lance's names for Arrow types, such as `timestamp:us:UTC` and `fixed_size_list:float:128`.
public final class LogicalTypes {
    public static final String EXTENSION_NAME = "ARROW:extension:name";
    public static final String EXTENSION_METADATA = "ARROW:extension:metadata";
    public static final String JSON = "json";

    private static final String BFLOAT16 = "lance.bfloat16";
    private static final Map<TimeUnit, String> UNITS = Map.of(
            TimeUnit.SECOND, "s", TimeUnit.MILLISECOND, "ms", TimeUnit.MICROSECOND, "us", TimeUnit.NANOSECOND, "ns");
    private static final Map<String, ArrowType> PLAIN = plainTypes();
    private static final Map<ArrowType, String> PLAIN_NAMES =
            PLAIN.entrySet().stream().collect(Collectors.toMap(Map.Entry::getValue, Map.Entry::getKey));

    private LogicalTypes() {}

    private static Map<String, ArrowType> plainTypes() {
        var types = new HashMap<String, ArrowType>();
        types.put("null", ArrowType.Null.INSTANCE);
        types.put("bool", ArrowType.Bool.INSTANCE);
        for (int bits = 8; bits <= 64; bits *= 2) {
            types.put("int" + bits, new ArrowType.Int(bits, true));
            types.put("uint" + bits, new ArrowType.Int(bits, false));
        }
        types.put("halffloat", new ArrowType.FloatingPoint(FloatingPointPrecision.HALF));
        types.put("float", new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE));
        types.put("double", new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE));
        types.put("string", ArrowType.Utf8.INSTANCE);
        types.put("binary", ArrowType.Binary.INSTANCE);
        types.put("large_string", ArrowType.LargeUtf8.INSTANCE);
        types.put("large_binary", ArrowType.LargeBinary.INSTANCE);
        types.put("date32:day", new ArrowType.Date(DateUnit.DAY));
        types.put("date64:ms", new ArrowType.Date(DateUnit.MILLISECOND));
        UNITS.forEach((unit, name) -> {
            int bits = unit == TimeUnit.SECOND || unit == TimeUnit.MILLISECOND ? 32 : 64;
            types.put("time" + bits + ":" + name, new ArrowType.Time(unit, bits));
            types.put("duration:" + name, new ArrowType.Duration(unit));
        });
        types.put("struct", ArrowType.Struct.INSTANCE);
        types.put("list", ArrowType.List.INSTANCE);
        types.put("large_list", ArrowType.LargeList.INSTANCE);
        types.put("map", new ArrowType.Map(false));
        return Map.copyOf(types);
    }

    /// The name under which Lance stores a field's type. View types are stored as their plain kin.
    public static String nameOf(Field field) {
        String extension = field.getMetadata().getOrDefault(EXTENSION_NAME, "");
        if (extension.equals("lance.json") || extension.equals("arrow.json")) {
            return JSON;
        }
        String name = valueName(field);
        DictionaryEncoding dictionary = field.getDictionary();
        return dictionary == null ? name : "dict:" + name + ":" + PLAIN_NAMES.get(dictionary.getIndexType()) + ":false";
    }

    private static String valueName(Field field) {
        String name = switch (field.getType()) {
            case ArrowType.Utf8View _ -> "string";
            case ArrowType.BinaryView _ -> "binary";
            case ArrowType.Decimal type when !isValid(type) -> null;
            case ArrowType.Decimal type ->
                "decimal:%d:%d:%d".formatted(type.getBitWidth(), type.getPrecision(), type.getScale());
            case ArrowType.Timestamp type ->
                "timestamp:" + UNITS.get(type.getUnit()) + ":" + Objects.requireNonNullElse(type.getTimezone(), "-");
            case ArrowType.FixedSizeBinary type -> "fixed_size_binary:" + type.getByteWidth();
            case ArrowType.FixedSizeList type -> "fixed_size_list:" + itemName(field) + ":" + type.getListSize();
            case ArrowType.List _, ArrowType.LargeList _ ->
                PLAIN_NAMES.get(field.getType()) + (holdsStructs(field) ? ".struct" : "");
            default -> PLAIN_NAMES.get(field.getType());
        };
        if (name == null) {
            throw unsupported(field);
        }
        return name;
    }

    private static boolean isValid(ArrowType.Decimal type) {
        int mostDigits = type.getBitWidth() == 128 ? 38 : type.getBitWidth() == 256 ? 76 : 0;
        return type.getPrecision() >= 1 && type.getPrecision() <= mostDigits && type.getScale() <= type.getPrecision();
    }

    private static String itemName(Field list) {
        Field item = list.getChildren().getFirst();
        if (BFLOAT16.equals(item.getMetadata().get(EXTENSION_NAME))) {
            return BFLOAT16;
        }
        boolean storable = switch (item.getType()) {
            case ArrowType.List _, ArrowType.LargeList _, ArrowType.Map _ -> false;
            case ArrowType.FixedSizeList _ -> !holdsStructs(item);
            default -> item.getDictionary() == null;
        };
        if (!storable) {
            throw unsupported(list);
        }
        return valueName(item);
    }

    private static MonodonException unsupported(Field field) {
        return ErrorCode.INVALID_INPUT.error("Lance cannot store the type of column " + field);
    }

    private static boolean holdsStructs(Field list) {
        return list.getChildren().getFirst().getType() instanceof ArrowType.Struct;
    }

    /// Whether a field's children have fields and ids of their own. A fixed-size list's items mostly do not.
    public static boolean hasStoredChildren(Field field) {
        return !(field.getType() instanceof ArrowType.FixedSizeList) || holdsStructs(field);
    }

    /// The Arrow field for a type name. `children` are the stored ones; a vector's item field is made here.
    public static Field toArrow(
            String name, String type, boolean nullable, Map<String, String> metadata, List<Field> children) {
        try {
            return parse(name, type, nullable, metadata, children);
        } catch (IllegalArgumentException | IndexOutOfBoundsException | ClassCastException | NoSuchElementException e) {
            throw ErrorCode.UNSUPPORTED.error("Column '" + name + "' has the unknown type '" + type + "'", e);
        }
    }

    private static Field parse(
            String name, String type, boolean nullable, Map<String, String> metadata, List<Field> children) {
        List<String> parts = List.of(type.split(":"));
        int last = parts.size() - 1;
        if (parts.getFirst().equals("dict")) {
            Field value = parse(name, String.join(":", parts.subList(1, last - 1)), nullable, metadata, children);
            var encoding = new DictionaryEncoding(0, false, (ArrowType.Int) simpleType(parts.subList(last - 1, last)));
            return new Field(name, new FieldType(nullable, value.getType(), encoding, metadata), value.getChildren());
        }
        if (parts.getFirst().equals("fixed_size_list")) {
            var list = new ArrowType.FixedSizeList(Integer.parseUnsignedInt(parts.getLast()));
            List<Field> items = children.isEmpty() ? List.of(item(String.join(":", parts.subList(1, last)))) : children;
            return new Field(name, new FieldType(nullable, list, null, metadata), items);
        }
        return new Field(name, new FieldType(nullable, simpleType(parts), null, metadata), children);
    }

    private static Field item(String type) {
        return type.equals(BFLOAT16)
                ? parse(
                        "item",
                        "fixed_size_binary:2",
                        true,
                        Map.of(EXTENSION_NAME, BFLOAT16, EXTENSION_METADATA, ""),
                        List.of())
                : parse("item", type, true, Map.of(), List.of());
    }

    private static ArrowType simpleType(List<String> parts) {
        return switch (parts.getFirst()) {
            case JSON, "blob" -> ArrowType.LargeBinary.INSTANCE;
            case "list.struct" -> ArrowType.List.INSTANCE;
            case "large_list.struct" -> ArrowType.LargeList.INSTANCE;
            case "fixed_size_binary" -> new ArrowType.FixedSizeBinary(Integer.parseUnsignedInt(parts.get(1)));
            case "decimal" ->
                new ArrowType.Decimal(
                        Integer.parseInt(parts.get(2)), Integer.parseInt(parts.get(3)), Integer.parseInt(parts.get(1)));
            case "timestamp" -> {
                // An offset such as +05:30 holds the separator itself.
                String zone = String.join(":", parts.subList(2, parts.size()));
                yield new ArrowType.Timestamp(unit(parts.get(1)), zone.equals("-") ? null : zone);
            }
            default -> Optional.ofNullable(PLAIN.get(String.join(":", parts))).orElseThrow();
        };
    }

    private static TimeUnit unit(String name) {
        return UNITS.keySet().stream()
                .filter(unit -> name.equals(UNITS.get(unit)))
                .findFirst()
                .orElseThrow();
    }
}
