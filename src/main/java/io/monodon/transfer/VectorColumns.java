package io.monodon.transfer;

import io.monodon.base.ErrorCode;
import io.monodon.lance.batch.Fields;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// Which lists of numbers become vectors, in formats that have no such type. As in LanceDB, the column's name decides.
///
/// @param named the columns that the user has asked for besides
public record VectorColumns(Set<String> named) {
    private static final Pattern USUAL = Pattern.compile("(?i)vector|embedding");

    boolean includes(String column) {
        return named.contains(column) || USUAL.matcher(column).find();
    }

    static Field vector(Field list, int length) {
        Field item = Field.nullable("item", new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE));
        return Fields.withChildren(Fields.withType(list, new ArrowType.FixedSizeList(length)), List.of(item));
    }

    void checkFound(Schema schema) {
        for (String column : named) {
            if (schema.getFields().stream()
                    .noneMatch(field ->
                            field.getName().equals(column) && field.getType() instanceof ArrowType.FixedSizeList)) {
                throw ErrorCode.INVALID_INPUT.error(
                        "There is no column '" + column + "' of lists of numbers to make vectors of");
            }
        }
    }
}
