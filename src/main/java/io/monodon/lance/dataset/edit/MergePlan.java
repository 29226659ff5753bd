package io.monodon.lance.dataset.edit;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Fields;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import io.monodon.lance.query.SystemColumns;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.table.Snapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// A merge's clauses, checked against the table and the upload.
///
/// @param source the table's columns that the upload has, in the table's order
/// @param positions of those, by name
record MergePlan(
        MergeClauses clauses,
        Schema source,
        Map<String, Integer> positions,
        List<Expr.Column> keys,
        @Nullable Expr updateFilter,
        @Nullable Expr deleteFilter) {
    static final String SOURCE = "source.";
    static final String TARGET = "target.";

    static MergePlan of(Snapshot table, MergeClauses clauses, Schema upload) {
        Schema schema = table.schema().toArrow();
        Set<String> sent = upload.getFields().stream().map(Field::getName).collect(Collectors.toSet());
        var source = new Schema(schema.getFields().stream()
                .filter(field -> sent.contains(field.getName()))
                .toList());
        var positions = new HashMap<String, Integer>();
        source.getFields().forEach(field -> positions.put(field.getName(), positions.size()));
        List<Expr.Column> keys =
                clauses.on().stream().map(path -> Sql.column(path, schema)).toList();
        for (Expr.Column key : keys) {
            table.checkClear(key.path().getFirst());
            if (!sent.contains(key.path().getFirst())) {
                throw ErrorCode.INVALID_INPUT.error(
                        "The data lacks the key column '" + key.path().getFirst() + "'");
            }
        }
        if (clauses.updateMatched()) {
            source.getFields().forEach(field -> checkWhole(field, upload.findField(field.getName()), field.getName()));
        }
        Schema both = new Schema(Stream.concat(prefixed(SOURCE, source), prefixed(TARGET, schema))
                .toList());
        Expr updateFilter = clauses.updateFilter() == null ? null : Sql.filter(clauses.updateFilter(), both);
        Expr.columnNames(updateFilter)
                .filter(name -> name.startsWith(TARGET))
                .forEach(name -> table.checkClear(name.substring(TARGET.length())));
        Expr deleteFilter = clauses.deleteFilter() == null
                ? null
                : Sql.filter(clauses.deleteFilter(), SystemColumns.with(table.describingBlobs()));
        return new MergePlan(clauses, source, positions, keys, updateFilter, deleteFilter);
    }

    private static Stream<Field> prefixed(String prefix, Schema schema) {
        return schema.getFields().stream().map(field -> Fields.named(field, prefix + field.getName()));
    }

    /// A struct is replaced whole, so a member that the upload lacks would be erased.
    private static void checkWhole(Field field, Field sent, String path) {
        if (!(field.getType() instanceof ArrowType.Struct)
                || !(sent.getType() instanceof ArrowType.Struct)
                || Blobs.isStruct(field)) {
            return;
        }
        for (Field member : field.getChildren()) {
            String name = path + "." + member.getName();
            Field match = sent.getChildren().stream()
                    .filter(other -> other.getName().equals(member.getName()))
                    .findFirst()
                    .orElseThrow(() -> ErrorCode.INVALID_INPUT.error(
                            "The data lacks '" + name + "'; send all of a struct's members, or leave the struct out"));
            checkWhole(member, match, name);
        }
    }

    Set<String> sourceNames() {
        return positions.keySet();
    }

    /// Lends a column of a batch of source rows.
    FieldVector column(Batch sourceRows, String name) {
        return sourceRows.column(requireNonNull(positions.get(name)));
    }

    List<Field> keyFields() {
        return keys.stream().map(Expr.Column::type).toList();
    }

    /// The key columns of some source rows, as a new batch.
    Batch keysOf(Batch sourceRows, Execution execution) {
        var input = new Input(sourceRows.rowCount(), name -> column(sourceRows, name), execution.cancellation());
        return input.batch(keys, keyFields(), execution.allocator());
    }
}
