package io.monodon.lance.index;

import io.monodon.arrow.Fields;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;

/// A column, or a member of a struct, that an index is on.
///
/// @param path the fields from the top-level column down to the indexed one
public record IndexedColumn(List<LanceField> path) {
    /// Resolves a name as a filter would.
    public static IndexedColumn named(String name, LanceSchema schema) {
        return at(Sql.column(name, schema.toArrow()).path(), schema)
                .orElseThrow(() -> ErrorCode.INVALID_INPUT.error("'" + name + "' is not a stored column"));
    }

    /// The field at a path of exact names.
    public static Optional<IndexedColumn> at(List<String> names, LanceSchema schema) {
        var path = new ArrayList<LanceField>();
        for (String name : names) {
            (path.isEmpty() ? schema.fields() : path.getLast().children())
                    .stream()
                            .filter(field -> field.name().equals(name))
                            .findFirst()
                            .ifPresent(path::add);
        }
        return path.size() == names.size() ? Optional.of(new IndexedColumn(path)) : Optional.empty();
    }

    public static Optional<IndexedColumn> withId(int fieldId, LanceSchema schema) {
        var path = new ArrayList<LanceField>();
        List<LanceField> level = schema.fields();
        while (path.isEmpty() || path.getLast().id() != fieldId) {
            Optional<LanceField> holder = level.stream()
                    .filter(field -> field.flatten().anyMatch(below -> below.id() == fieldId))
                    .findFirst();
            if (holder.isEmpty()) {
                return Optional.empty();
            }
            path.add(holder.get());
            level = holder.get().children();
        }
        return Optional.of(new IndexedColumn(path));
    }

    public LanceField field() {
        return path.getLast();
    }

    /// The path as clients write it, with backticks around a part that holds a dot.
    public String name() {
        return path.stream()
                .map(LanceField::name)
                .map(part -> part.contains(".") || part.contains("`") ? "`" + part.replace("`", "``") + "`" : part)
                .collect(Collectors.joining("."));
    }

    /// The top-level column without the members that lie off the path. A struct with metadata may be packed, and is
    /// read whole.
    public LanceField toRead() {
        LanceField read = field();
        for (LanceField parent : path.reversed().subList(1, path.size())) {
            read = parent.metadata().isEmpty() ? parent.withChildren(List.of(read)) : parent;
        }
        return read;
    }

    /// The values within a vector of [#toRead], null where a struct above them is.
    FieldVector valuesIn(FieldVector read, Execution execution) {
        Field type = Fields.withNullability(field().toArrow(), true);
        var column = new Expr.Column(path.stream().map(LanceField::name).toList(), type);
        return new Input(read.getValueCount(), _ -> read, execution.cancellation())
                .vector(column, type, execution.allocator());
    }
}
