package io.monodon.transfer;

import io.monodon.arrow.Fields;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.parse.TypeNames;
import io.monodon.transfer.csv.CsvOptions;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// How the files of an import become columns.
///
/// @param format null to go by each file's name
/// @param renames the table's name for a column, by the file's
/// @param types the names of types, by the table's names of their columns
/// @param excluded the files' names of columns to leave out
public record ImportOptions(
        @Nullable FileFormat format,
        VectorColumns vectors,
        Map<String, String> renames,
        Map<String, String> types,
        Set<String> excluded,
        CsvOptions csv) {
    public static final ImportOptions NONE =
            new ImportOptions(null, new VectorColumns(Set.of()), Map.of(), Map.of(), Set.of(), CsvOptions.NONE);

    /// Reads an option that is given as `column=value`. The column's name may hold an equals sign.
    public static Map<String, String> pairs(String option, Collection<String> given) {
        var pairs = new HashMap<String, String>();
        for (String pair : given) {
            int sign = pair.lastIndexOf('=');
            if (sign < 0 || pairs.put(pair.substring(0, sign), pair.substring(sign + 1)) != null) {
                throw ErrorCode.INVALID_INPUT.error(
                        "The option '" + option + "' is given as COLUMN=VALUE, once for each column");
            }
        }
        return pairs;
    }

    Optional<Field> typeOf(String column) {
        return Optional.ofNullable(types.get(column))
                .map(type -> Fields.withNullability(Fields.named(TypeNames.parse(type), column), true));
    }
}
