package io.monodon.lance.table;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.expr.DoubleQuotes;
import io.monodon.lance.expr.Formula;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/// A column that an expression defines. The definition lies in its field's metadata, under LanceDB's keys. A row is
/// null there until a backfill reaches it, and again whenever its inputs change.
///
/// @param inputs the top-level columns that the expression reads
public record ComputedColumn(LanceField field, String sql, List<LanceField> inputs) {
    /// Every key of a definition starts with this one.
    public static final String KEY = "computed_column";

    private static final ObjectMapper JSON = new ObjectMapper();

    /// The field with a definition in its metadata.
    public static Field declare(Field field, String sql, List<String> inputs) {
        var metadata = new HashMap<>(field.getMetadata());
        metadata.put(KEY, "true");
        metadata.put(KEY + ".kind", "sql");
        metadata.put(KEY + ".expression", sql);
        metadata.put(KEY + ".inputs", JSON.valueToTree(inputs).toString());
        return new Field(
                field.getName(),
                new FieldType(true, field.getType(), field.getDictionary(), metadata),
                field.getChildren());
    }

    /// A table's computed columns. One that was copied into a table without its inputs is an ordinary column there.
    public static List<ComputedColumn> of(LanceSchema schema) {
        return schema.fields().stream()
                .filter(field -> "sql".equals(field.metadata().get(KEY + ".kind")))
                .flatMap(field -> read(field, schema).stream())
                .toList();
    }

    public static LanceSchema withoutExpressions(LanceSchema schema) {
        return new LanceSchema(
                schema.fields().stream()
                        .map(field -> new LanceField(
                                field.stored().toBuilder()
                                        .removeMetadata(KEY + ".expression")
                                        .build(),
                                field.children()))
                        .toList(),
                schema.metadata());
    }

    private static Optional<ComputedColumn> read(LanceField field, LanceSchema schema) {
        String sql = field.metadata().get(KEY + ".expression");
        List<Optional<LanceField>> inputs;
        try {
            inputs = JSON.readTree(field.metadata().getOrDefault(KEY + ".inputs", "[]"))
                    .valueStream()
                    .map(path -> schema.find(path.asText().split("\\.", 2)[0]))
                    .distinct()
                    .toList();
        } catch (JsonProcessingException _) {
            return Optional.empty();
        }
        return sql == null || !field.nullable() || inputs.contains(Optional.<LanceField>empty())
                ? Optional.empty()
                : Optional.of(new ComputedColumn(
                        field, sql, inputs.stream().map(Optional::orElseThrow).toList()));
    }

    public Formula formula() {
        return Formula.of(expression(), new LanceSchema(inputs, Map.of()).toArrow());
    }

    /// The stored `sql` as a request would spell it.
    public String expression() {
        return DoubleQuotes.fromStored(
                sql, inputs.stream().map(LanceField::toArrow).toList());
    }

    /// The ids of the column's field and its members.
    Set<Integer> ids() {
        return field.flatten().map(LanceField::id).collect(Collectors.toSet());
    }

    Set<Integer> inputIds() {
        return inputs.stream().flatMap(LanceField::flatten).map(LanceField::id).collect(Collectors.toSet());
    }

    public String name() {
        return field.name();
    }

    /// Fails unless each computed column that stays among these fields can still be computed.
    public static void checkKept(LanceSchema before, List<LanceField> fields) {
        var after = new LanceSchema(fields, Map.of());
        for (ComputedColumn column : of(before)) {
            Optional<LanceField> kept = fields.stream()
                    .filter(field -> field.id() == column.field.id()
                            || (field.name().equals(column.name())
                                    && field.metadata().containsKey(KEY)))
                    .findFirst();
            if (kept.isEmpty()) {
                continue;
            }
            if (!kept.get().nullable() || !sameValues(column.field, kept.get())) {
                throw ErrorCode.INVALID_INPUT.error("Column '" + column.name()
                        + "' is computed, so it keeps its expression's type and stays nullable");
            }
            for (LanceField input : column.inputs) {
                if (after.find(input.name())
                        .filter(field -> sameValues(input, field))
                        .isEmpty()) {
                    throw ErrorCode.INVALID_INPUT.error(
                            "Column '%s' cannot be renamed, cast or dropped while the computed column '%s' reads it"
                                    .formatted(input.name(), column.name()));
                }
            }
        }
    }

    private static boolean sameValues(LanceField before, LanceField after) {
        return before.id() == after.id() && before.children().equals(after.children());
    }

    public MonodonException notWritable() {
        return ErrorCode.INVALID_INPUT.error(
                "Column '" + name() + "' is computed, so it cannot be given values; leave it out");
    }
}
