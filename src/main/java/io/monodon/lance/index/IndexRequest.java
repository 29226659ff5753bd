package io.monodon.lance.index;

import io.monodon.base.ErrorCode;
import java.io.Serializable;
import java.util.Map;
import java.util.OptionalInt;

/// An index as a user asked for it.
///
/// @param column a column or a member of one, as [Sql#column] reads it
/// @param parameters the options that were set, under their names in the protocol, such as `num_partitions`
public record IndexRequest(String name, String column, IndexKind kind, Map<String, String> parameters)
        implements Serializable {
    /// The parameter that names a vector index's metric, in lower case.
    public static final String METRIC = "distance_type";

    /// An integer parameter, which must lie within the bounds if it is set.
    public OptionalInt findNumber(String parameter, int least, int most) {
        String text = parameters.get(parameter);
        if (text == null) {
            return OptionalInt.empty();
        }
        if (!text.matches("\\d{1,10}") || Long.parseLong(text) < least || Long.parseLong(text) > most) {
            throw ErrorCode.INVALID_INPUT.error(
                    "'%s' must be an integer from %d to %d, not '%s'".formatted(parameter, least, most, text));
        }
        return OptionalInt.of(Integer.parseInt(text));
    }
}
