package io.monodon.lance.table;

import io.monodon.lance.expr.rules.Restriction;
import io.monodon.lance.proto.SchemaProto.StoredField;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import java.util.HashMap;
import java.util.Set;
import java.util.stream.Collectors;

/// A Lance schema as row rules leave it.
final class RestrictedSchema {
    /// It names every column, and counts the rows of the first write.
    private static final String PANDAS = "pandas";

    private RestrictedSchema() {}

    static LanceSchema of(LanceSchema whole, Restriction restriction) {
        Set<String> secret = ComputedColumn.of(whole).stream()
                .filter(column ->
                        !column.inputs().stream().map(LanceField::name).allMatch(restriction::isClear))
                .map(ComputedColumn::name)
                .collect(Collectors.toSet());
        var metadata = new HashMap<>(whole.metadata());
        metadata.remove(PANDAS);
        return new LanceSchema(
                whole.fields().stream()
                        .filter(field -> restriction.shows(field.name()))
                        .map(field -> shown(field, restriction.isMasked(field.name()), secret.contains(field.name())))
                        .toList(),
                metadata);
    }

    /// @param secret whether it is computed from something hidden, so that its expression would help to guess that
    private static LanceField shown(LanceField field, boolean masked, boolean secret) {
        if (!masked && !secret) {
            return field;
        }
        StoredField.Builder shown = field.stored().toBuilder().setNullable(true);
        field.metadata().keySet().stream()
                .filter(key -> secret && key.startsWith(ComputedColumn.KEY))
                .forEach(shown::removeMetadata);
        return new LanceField(shown.build(), field.children());
    }
}
