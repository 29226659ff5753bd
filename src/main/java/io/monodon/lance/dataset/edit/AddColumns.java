package io.monodon.lance.dataset.edit;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.file.FileWriter;
import io.monodon.lance.query.SystemColumns;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.Snapshot;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/// Adds columns at the end of a table. No existing column is rewritten.
public final class AddColumns {
    private AddColumns() {}

    /// Adds columns computed from the existing ones. Each has its expression's type, and is nullable if that is.
    ///
    /// @param definitions each column's name and its SQL expression
    public static Snapshot computed(Dataset dataset, List<Map.Entry<String, String>> definitions, Execution execution) {
        return Attempt.commit(dataset, execution, (read, attempt) -> {
                    Schema scope = SystemColumns.with(read);
                    List<Expr> values = definitions.stream()
                            .map(definition -> Sql.value(definition.getValue(), scope))
                            .toList();
                    List<LanceField> added = number(
                            read,
                            IntStream.range(0, values.size())
                                    .mapToObj(i -> column(
                                            definitions.get(i).getKey(),
                                            values.get(i).type()))
                                    .toList());
                    // A column of nulls needs no file.
                    int[] filled = IntStream.range(0, values.size())
                            .filter(i -> !(values.get(i) instanceof Expr.Constant constant && constant.value() == null))
                            .toArray();
                    return ColumnFiles.merge(
                            read,
                            with(read, added),
                            Arrays.stream(filled).mapToObj(added::get).toList(),
                            Arrays.stream(filled).mapToObj(values::get).toList(),
                            attempt,
                            execution);
                })
                .snapshot();
    }

    /// Adds columns that are null in every row, which writes no data.
    public static Snapshot nulls(Dataset dataset, Schema columns, Execution execution) {
        for (Field field : columns.getFields()) {
            if (!field.isNullable()) {
                throw ErrorCode.INVALID_INPUT.error(
                        "Column '" + field.getName() + "' starts with no values, so it must be nullable");
            }
        }
        return empty(dataset, _ -> columns.getFields(), execution);
    }

    /// [#nulls] for nullable columns that depend on the version that they are added to.
    public static Snapshot empty(Dataset dataset, Function<Snapshot, List<Field>> columns, Execution execution) {
        return Attempt.commit(
                        dataset,
                        execution,
                        (read, attempt) -> ColumnFiles.merge(
                                read,
                                with(read, number(read, columns.apply(read))),
                                List.of(),
                                List.of(),
                                attempt,
                                execution))
                .snapshot();
    }

    /// A copy of a column does not join the primary key, and is not computed.
    public static Field column(String name, Field type) {
        var metadata = new HashMap<>(type.getMetadata());
        metadata.keySet().removeIf(key -> key.startsWith("lance-schema:") || key.startsWith(ComputedColumn.KEY));
        return new Field(
                name,
                new FieldType(type.isNullable(), type.getType(), type.getDictionary(), metadata),
                type.getChildren());
    }

    static List<LanceField> number(Snapshot read, List<Field> fields) {
        if (fields.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("There is no column to add");
        }
        for (Field field : fields) {
            Overwrites.checkColumnName(field.getName());
            if (read.schema().find(field.getName()).isPresent()) {
                throw ErrorCode.INVALID_INPUT.error("Column '" + field.getName() + "' already exists");
            }
        }
        LanceSchema added = LanceSchema.of(new Schema(fields), read.manifest().nextFieldId());
        FileWriter.checkStorable(added, read.manifest().fileVersion());
        return added.fields();
    }

    static List<LanceField> with(Snapshot read, List<LanceField> added) {
        return Stream.concat(read.schema().fields().stream(), added.stream()).toList();
    }
}
