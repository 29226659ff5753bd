package io.monodon.lance.expr.rules;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Schema;

/// What rules need to know of one version of a table.
///
/// @param names of the top-level columns, by the ids that they keep through a rename
/// @param blobs the columns that are or hold blobs, which no rule's expression can read
/// @param computed for each computed column, the columns that it is made from
public record RuledTable(
        Schema schema, Map<Integer, String> names, Set<String> blobs, Map<String, List<String>> computed) {
    Schema withoutBlobs() {
        return new Schema(schema.getFields().stream()
                .filter(field -> !blobs.contains(field.getName()))
                .toList());
    }
}
