package io.monodon.lance.expr.functions;

import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Kind;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.expr.eval.Expr;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Finds columns and their members by name.
public final class ColumnNames {
    private ColumnNames() {}

    public static Expr.Column member(Expr.Column parent, String name) {
        List<Field> members =
                Kind.of(parent.type()) == Kind.STRUCT ? parent.type().getChildren() : List.of();
        Field member = find(members, name);
        if (member == null) {
            throw notFound(String.join(".", parent.path()) + "." + name, members);
        }
        return new Expr.Column(
                Stream.concat(parent.path().stream(), Stream.of(member.getName()))
                        .toList(),
                Fields.withNullability(member, true));
    }

    public static boolean hasExactly(List<Field> fields, String name) {
        return fields.stream().anyMatch(field -> field.getName().equals(name));
    }

    /// The field of exactly this name, or else the only one that differs in case.
    public static @Nullable Field find(List<Field> fields, String name) {
        Field similar = null;
        int similarCount = 0;
        for (Field field : fields) {
            if (field.getName().equals(name)) {
                return field;
            }
            if (field.getName().equalsIgnoreCase(name)) {
                similar = field;
                similarCount++;
            }
        }
        return similarCount == 1 ? similar : null;
    }

    public static MonodonException notFound(String name, List<Field> fields) {
        String known = fields.stream()
                .map(Field::getName)
                .filter(other -> !other.startsWith("_"))
                .limit(30)
                .collect(Collectors.joining(", "));
        return ErrorCode.COLUMN_NOT_FOUND.error(
                "There is no column '" + name + "'" + (known.isEmpty() ? "" : "; choose from " + known));
    }
}
