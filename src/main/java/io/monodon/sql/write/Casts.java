package io.monodon.sql.write;

import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Types;
import io.monodon.lance.schema.Blobs;
import io.monodon.sql.catalog.SqlTypes;
import io.monodon.sql.text.SqlText;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// Has DuckDB cast a value as it would for a column of its own. The result differs from the stored type at most in
/// ways that [Conform] mends.
final class Casts {

    private Casts() {}

    static SqlText to(Field column, Object value) {
        if (Blobs.isStruct(column)) {
            // It takes either bytes or a struct.
            return SqlText.join(value.toString().matches("(?i)\\(?NULL\\)?") ? "CAST(NULL AS BLOB)" : value);
        }
        SqlText cast = SqlText.join("CAST(", value, " AS " + type(column) + ")");
        // DuckDB has no zoned times that are coarser than microseconds, and its zone is UTC.
        return column.getType() instanceof ArrowType.Timestamp time
                        && time.getTimezone() != null
                        && (time.getUnit() == TimeUnit.SECOND || time.getUnit() == TimeUnit.MILLISECOND)
                ? SqlText.join(
                        "CAST(CAST(",
                        cast,
                        " AS TIMESTAMP) AS " + type(Types.of(new ArrowType.Timestamp(time.getUnit(), null))) + ")")
                : cast;
    }

    /// A vector is cast to a list, so that [Conform] names the column if its length is wrong.
    private static String type(Field column) {
        return SqlTypes.nameOf(Fields.rewrite(
                column,
                field -> field.getType() instanceof ArrowType.FixedSizeList
                        ? Fields.withType(field, ArrowType.List.INSTANCE)
                        : field));
    }
}
