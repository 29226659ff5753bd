package io.monodon.transfer;

import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The columns that hold the rows of several files, whose schemas may have drifted, without any loss.
final class SchemaUnion {
    private static final int MOST_DIGITS = 38;

    private SchemaUnion() {}

    /// A column that only one side has is nullable. The metadata is the first's.
    ///
    /// @param given the type that a column must have, if any
    static Schema of(Schema earlier, Schema later, Function<String, Optional<Field>> given) {
        return new Schema(members(earlier.getFields(), later.getFields(), "", given), earlier.getCustomMetadata());
    }

    private static List<Field> members(
            List<Field> earlier, List<Field> later, String prefix, Function<String, Optional<Field>> given) {
        Map<String, Field> others = later.stream()
                .collect(Collectors.toMap(Field::getName, field -> field, (first, _) -> first, LinkedHashMap::new));
        var fields = new ArrayList<Field>();
        for (Field field : earlier) {
            Field other = others.remove(field.getName());
            fields.add(given.apply(prefix + field.getName())
                    .orElseGet(() -> other == null
                            ? Fields.withNullability(field, true)
                            : of(field, other, prefix + field.getName())));
        }
        others.values().forEach(field -> fields.add(Fields.withNullability(field, true)));
        return fields;
    }

    private static Field of(Field earlier, Field later, String path) {
        if (earlier.equals(later)) {
            return earlier;
        }
        if (Kind.of(earlier) == Kind.NULL || Kind.of(later) == Kind.NULL) {
            return Fields.withNullability(
                    Fields.named(Kind.of(earlier) == Kind.NULL ? later : earlier, earlier.getName()), true);
        }
        ArrowType type = Types.isJson(earlier) == Types.isJson(later) ? type(earlier, later) : null;
        if (type == null) {
            throw ErrorCode.INVALID_INPUT.error(
                    "'%s' is of type %s, but earlier it was of type %s; give the option 'type', or leave it out"
                            .formatted(path, Fields.describe(later), Fields.describe(earlier)));
        }
        List<Field> children = type instanceof ArrowType.Struct
                ? members(earlier.getChildren(), later.getChildren(), path + ".", _ -> Optional.empty())
                : IntStream.range(0, earlier.getChildren().size())
                        .mapToObj(i -> of(
                                earlier.getChildren().get(i),
                                later.getChildren().get(i),
                                path + "[]"))
                        .toList();
        Field joined = Fields.withNullability(
                Fields.withChildren(Fields.withType(earlier, type), children),
                earlier.isNullable() || later.isNullable());
        return Objects.equals(earlier.getDictionary(), later.getDictionary())
                ? joined
                : Fields.withDictionary(joined, null);
    }

    /// An integer that a double cannot hold is refused when its row is converted.
    private static @Nullable ArrowType type(Field earlier, Field later) {
        ArrowType one = earlier.getType();
        ArrowType other = later.getType();
        Set<Kind> kinds = EnumSet.of(Kind.of(one), Kind.of(other));
        if (one.equals(other)) {
            return one;
        }
        if (one instanceof ArrowType.Int first && other instanceof ArrowType.Int second) {
            boolean signed = first.getIsSigned() || second.getIsSigned();
            int bits = Math.max(bitsOf(first, signed), bitsOf(second, signed));
            return bits > Long.SIZE ? Types.decimal(20, 0).getType() : new ArrowType.Int(bits, signed);
        }
        if (one instanceof ArrowType.Decimal first && other instanceof ArrowType.Decimal second) {
            int scale = Math.max(first.getScale(), second.getScale());
            int digits = scale
                    + Math.max(first.getPrecision() - first.getScale(), second.getPrecision() - second.getScale());
            return digits > MOST_DIGITS ? null : Types.decimal(digits, scale).getType();
        }
        if (kinds.contains(Kind.REAL) && Set.of(Kind.REAL, Kind.INTEGER).containsAll(kinds)) {
            return Types.DOUBLE.getType();
        }
        if (kinds.size() > 1) {
            return null;
        }
        return switch (Kind.of(one)) {
            case TEXT -> ArrowType.LargeUtf8.INSTANCE;
            case BINARY -> ArrowType.LargeBinary.INSTANCE;
            case TIMESTAMP ->
                losesZone(earlier, later)
                        ? null
                        : Types.timestamp(
                                        Math.min(Types.nanosPerUnit(earlier), Types.nanosPerUnit(later)),
                                        Types.zone(earlier))
                                .getType();
            case DATE, TIME, DURATION -> Types.nanosPerUnit(earlier) <= Types.nanosPerUnit(later) ? one : other;
            case LIST -> list(one, other);
            default -> null;
        };
    }

    private static int bitsOf(ArrowType.Int type, boolean signed) {
        return signed && !type.getIsSigned() ? 2 * type.getBitWidth() : type.getBitWidth();
    }

    /// Vectors stay vectors, so that a row of another length is named.
    private static @Nullable ArrowType list(ArrowType one, ArrowType other) {
        if (one instanceof ArrowType.Map || other instanceof ArrowType.Map) {
            return null;
        }
        return one instanceof ArrowType.FixedSizeList
                ? one
                : other instanceof ArrowType.FixedSizeList ? other : ArrowType.LargeList.INSTANCE;
    }

    /// Whether one has instants where the other has times without a zone, at any depth.
    static boolean losesZone(Field one, Field other) {
        if (Kind.of(one) == Kind.TIMESTAMP && Kind.of(other) == Kind.TIMESTAMP) {
            return (Types.zone(one) == null) != (Types.zone(other) == null);
        }
        return one.getChildren().stream()
                .anyMatch(child -> other.getChildren().stream()
                        .anyMatch(match ->
                                (Kind.of(one) == Kind.LIST || child.getName().equals(match.getName()))
                                        && losesZone(child, match)));
    }
}
