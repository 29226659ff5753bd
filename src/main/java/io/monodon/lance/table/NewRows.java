package io.monodon.lance.table;

import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/// Whether rows written for one schema can join a table whose schema has changed since.
public final class NewRows {
    private NewRows() {}

    /// They can if each of their fields is still what it was, and each added column may be null. A cast column has a
    /// new id, under which their values would silently read as null.
    public static boolean fit(LanceSchema written, LanceSchema current) {
        if (written.equals(current)) {
            return true;
        }
        Map<Integer, LanceField> added = current.flatten().collect(Collectors.toMap(LanceField::id, field -> field));
        // New rows are null in a computed column, so they lose nothing if it has been dropped or embedded again.
        Set<Integer> gone = ComputedColumn.of(written).stream()
                .filter(column -> !added.containsKey(column.field().id()))
                .flatMap(column -> column.ids().stream())
                .collect(Collectors.toSet());
        boolean kept = written.flatten()
                .filter(field -> !gone.contains(field.id()))
                .allMatch(field -> {
                    LanceField now = added.remove(field.id());
                    return now != null
                            && now.name().equals(field.name())
                            && now.logicalType().equals(field.logicalType())
                            && (now.nullable() || !field.nullable());
                });
        return kept
                && added.values().stream()
                        .allMatch(field -> field.nullable()
                                || added.containsKey(field.stored().getParentId()));
    }
}
