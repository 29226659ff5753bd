package io.monodon.tables.lance;

import io.monodon.access.Permit;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.ViewColumns;
import io.monodon.lance.expr.rules.Restriction;
import io.monodon.lance.expr.rules.RuledTable;
import io.monodon.lance.expr.rules.WriteRestriction;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.Snapshot;
import io.monodon.model.Privilege;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Fits a caller's row rules to the versions of a Lance table.
public final class LanceRules {
    private LanceRules() {}

    /// Null if the caller may read the whole table.
    public static @Nullable Restriction forReading(OpenTable table, Snapshot version) {
        Permit permit = table.permit();
        return permit.isRestricted()
                ? Restriction.of(permit.rules(Privilege.READ), columnsOf(version), current(table.dataset()))
                : null;
    }

    static WriteRestriction forWriting(Permit permit, Dataset dataset, Snapshot version) {
        return WriteRestriction.of(
                permit.rules(Privilege.WRITE), permit.rules(Privilege.READ), columnsOf(version), current(dataset));
    }

    public static RuledTable current(Dataset dataset) {
        return columnsOf(dataset.branch(null).latest());
    }

    private static RuledTable columnsOf(Snapshot version) {
        LanceSchema schema = version.schema();
        var computed = new HashMap<String, List<String>>();
        ComputedColumn.of(schema).forEach(column -> computed.put(column.name(), names(column.inputs().stream())));
        computed.put(ViewColumns.ORIGINS, names(ViewColumns.defined(schema).stream()));
        return new RuledTable(
                schema.toArrow(),
                schema.fields().stream().collect(Collectors.toMap(LanceField::id, LanceField::name)),
                Set.copyOf(names(
                        schema.fields().stream().filter(field -> field.flatten().anyMatch(Blobs::isBlob)))),
                computed);
    }

    private static List<String> names(Stream<LanceField> fields) {
        return fields.map(LanceField::name).toList();
    }
}
