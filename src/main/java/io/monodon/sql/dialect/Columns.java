package io.monodon.sql.dialect;

import static io.monodon.sql.dialect.Untranslatable.refuseIf;

import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/// The columns that a name in an expression can mean. Both engines match names in any case.
///
/// @param inputs those of the `FROM` clause
/// @param outputs those of the select list that this place can see
/// @param outer those of the query around a subquery
record Columns(
        List<Column> inputs, List<Column> outputs, @Nullable Columns outer) {
    /// @param table the name or alias that can qualify it, with its namespaces
    /// @param name empty for an expression without an alias
    /// @param merged whether `USING` has put another column in its place, so that it needs its table's name
    record Column(List<String> table, String name, Term term, boolean merged) {
        Column(String name, Term term) {
            this(List.of(), name, term, false);
        }

        boolean isIn(List<String> qualifier) {
            int skipped = table.size() - qualifier.size();
            for (int i = 0; skipped >= 0 && i < qualifier.size(); i++) {
                if (!table.get(skipped + i).equalsIgnoreCase(qualifier.get(i))) {
                    return false;
                }
            }
            return qualifier.isEmpty() ? !merged : skipped >= 0;
        }
    }

    static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    Columns withOutputs(List<Column> visible) {
        return new Columns(inputs, visible, outer);
    }

    /// A column, perhaps after its table's name and before those of a struct's fields. Where a name could mean two
    /// things, the engines choose by rules that differ between clauses and versions, so it is refused.
    Term resolve(List<String> path) {
        for (int split = path.size() - 1; split >= 0; split--) {
            List<String> qualifier = path.subList(0, split);
            Term term = find(
                    split == 0
                            ? Stream.concat(inputs.stream(), outputs.stream()).toList()
                            : inputs,
                    qualifier,
                    path.get(split));
            if (term != null) {
                for (String field : path.subList(split + 1, path.size())) {
                    term = field(term, field);
                }
                return term;
            }
        }
        if (outer == null) {
            throw new Untranslatable("the name " + String.join(".", path) + ", which is no column of its tables");
        }
        return outer.resolve(path);
    }

    static @Nullable Term find(List<Column> columns, List<String> qualifier, String name) {
        List<Term> found = columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name) && column.isIn(qualifier))
                .map(column -> new Term(column.term().sql(), column.term().type()))
                .distinct()
                .toList();
        refuseIf(found.size() > 1, "the name " + name + " where it could mean two columns");
        return found.isEmpty() ? null : found.getFirst();
    }

    static Term field(Term struct, String name) {
        List<Types.NestedField> fields = struct.type() instanceof Types.StructType type
                ? type.fields().stream()
                        .filter(field -> field.name().equalsIgnoreCase(name))
                        .toList()
                : List.of();
        refuseIf(fields.size() != 1, "the field " + name + " of " + Coercions.nameOf(struct.type()));
        Types.NestedField field = fields.getFirst();
        return Term.of(field.type(), "struct_extract(%s, %s)", struct, Literals.text(field.name()));
    }
}
