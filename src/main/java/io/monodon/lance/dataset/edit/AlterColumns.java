package io.monodon.lance.dataset.edit;

import io.monodon.arrow.Fields;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.query.Queries;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/// Renames columns, changes whether they may be null, and casts them. Only a cast writes data: a new file for that
/// column in each fragment. A value that the new type cannot hold fails it, though floats may round.
public final class AlterColumns {
    private AlterColumns() {}

    /// A change to one column or member of a struct. What is null stays as it is.
    ///
    /// @param path as the table names it before any of the changes
    /// @param type a field of the new type, whose name and nullability are ignored
    public record Alteration(
            String path,
            @Nullable String rename,
            @Nullable Boolean nullable,
            @Nullable Field type) {}

    public static Snapshot run(Dataset dataset, List<Alteration> alterations, Execution execution) {
        return Attempt.commit(dataset, execution, (read, attempt) -> {
                    var byPath = new HashMap<List<String>, Alteration>();
                    for (Alteration alteration : alterations) {
                        if (byPath.put(ColumnFiles.resolve(read, alteration.path()), alteration) != null) {
                            throw ErrorCode.INVALID_INPUT.error("Column '" + alteration.path() + "' is altered twice");
                        }
                    }
                    var ids = new AtomicInteger(read.manifest().nextFieldId());
                    var columns = new ArrayList<LanceField>();
                    var recast = new ArrayList<LanceField>();
                    var values = new ArrayList<Expr>();
                    for (LanceField column : read.schema().fields()) {
                        List<String> path = List.of(column.name());
                        Field cast = cast(column.toArrow(), path, byPath);
                        // New values get new field ids, so that no reader or index takes the old ones for them.
                        LanceField stored = cast.equals(column.toArrow())
                                ? column
                                : LanceField.of(cast, column.stored().getParentId(), ids::getAndIncrement);
                        if (!stored.equals(column)) {
                            if (Blobs.isBlob(column)) {
                                throw ErrorCode.INVALID_INPUT.error(
                                        "The blob column '" + column.name() + "' cannot be cast");
                            }
                            recast.add(stored);
                            values.add(new Expr.Column(column.toArrow()));
                        }
                        columns.add(relabel(stored, path, byPath));
                    }
                    checkDistinct(columns);
                    ComputedColumn.checkKept(read.schema(), columns);
                    byPath.forEach((path, alteration) -> checkNoNulls(read, path, alteration, execution));
                    return recast.isEmpty()
                            ? ColumnFiles.project(columns)
                            : ColumnFiles.merge(read, columns, recast, values, attempt, execution);
                })
                .snapshot();
    }

    private static List<String> child(List<String> path, String name) {
        return Stream.concat(path.stream(), Stream.of(name)).toList();
    }

    private static Field cast(Field field, List<String> path, Map<List<String>, Alteration> alterations) {
        Alteration alteration = alterations.get(path);
        Field type = alteration == null ? null : alteration.type();
        if (type == null) {
            return Fields.withChildren(
                    field,
                    field.getChildren().stream()
                            .map(member -> cast(member, child(path, member.getName()), alterations))
                            .toList());
        }
        var metadata = new HashMap<>(field.getMetadata());
        metadata.keySet().removeIf(key -> key.startsWith("ARROW:extension:"));
        metadata.putAll(type.getMetadata());
        return new Field(
                field.getName(),
                new FieldType(field.isNullable(), type.getType(), type.getDictionary(), metadata),
                type.getChildren());
    }

    private static LanceField relabel(LanceField field, List<String> path, Map<List<String>, Alteration> alterations) {
        var stored = field.stored().toBuilder();
        Alteration alteration = alterations.get(path);
        if (alteration != null && alteration.rename() != null) {
            Overwrites.checkColumnName(alteration.rename());
            stored.setName(alteration.rename());
        }
        if (alteration != null && alteration.nullable() != null) {
            if (alteration.nullable() && stored.getInPrimaryKey()) {
                throw ErrorCode.INVALID_INPUT.error(
                        "Column '" + alteration.path() + "' is in the primary key, so it cannot be nullable");
            }
            stored.setNullable(alteration.nullable());
        }
        List<LanceField> members = field.children().stream()
                .map(member -> relabel(member, child(path, member.name()), alterations))
                .toList();
        checkDistinct(members);
        return new LanceField(stored.build(), members);
    }

    private static void checkDistinct(List<LanceField> siblings) {
        var names = new HashSet<String>();
        for (LanceField field : siblings) {
            if (!names.add(field.name())) {
                throw ErrorCode.INVALID_INPUT.error("Column '" + field.name() + "' already exists");
            }
        }
    }

    private static void checkNoNulls(Snapshot read, List<String> path, Alteration alteration, Execution execution) {
        if (!Boolean.FALSE.equals(alteration.nullable())) {
            return;
        }
        String filter = Sql.quote(path) + " IS NULL"
                + (path.size() == 1 ? "" : " AND " + Sql.quote(path.subList(0, path.size() - 1)) + " IS NOT NULL");
        long nulls = Queries.count(read, filter, execution);
        if (nulls > 0) {
            throw ErrorCode.INVALID_INPUT.error(
                    "Column '" + alteration.path() + "' must stay nullable, since it is null in " + nulls + " rows");
        }
    }
}
