package io.monodon.sql.dialect;

import static io.monodon.sql.dialect.Coercions.asDecimal;
import static io.monodon.sql.dialect.Coercions.isExact;
import static io.monodon.sql.dialect.Coercions.nameOf;
import static io.monodon.sql.dialect.Untranslatable.refuseIf;

import io.monodon.sql.dialect.Columns.Column;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/// Gives a query in DuckDB's dialect that has a view's rows, under the names and types that the view declares.
public final class ViewTranslation {
    private static final int LONGEST_TEXT = 64 << 10;

    /// A table or view that the view reads.
    ///
    /// @param sql its name, as the translation is to write it
    public record Table(String sql, Schema schema) {}

    private ViewTranslation() {}

    /// @param queryNames what the query called its columns when the view was made
    /// @param tables finds a name as the view writes it
    /// @throws Untranslatable if the result could differ from the engine's own
    public static String translate(
            Dialect dialect,
            String sql,
            Schema declared,
            List<String> queryNames,
            Function<List<String>, Table> tables) {
        refuseIf(sql.length() > LONGEST_TEXT, "more than 65,536 characters");
        var parser = new QueryParser(dialect, sql, tables);
        Query query = parser.whole();
        List<Column> columns = query.columns(List.of(), "v");
        List<NestedField> fields = declared.columns();
        // Spark passes over the columns that a table has gained since.
        boolean grown = dialect == Dialect.SPARK && parser.usesStar() && columns.size() > fields.size();
        refuseIf(
                (columns.size() != fields.size() && !grown) || (parser.usesStar() && !fits(columns, queryNames)),
                "other columns than it declares, as happens when a table has changed");
        var select = new StringJoiner(", ", "SELECT ", " FROM (" + query.sql() + ") AS v");
        for (int i = 0; i < fields.size(); i++) {
            select.add(convert(columns.get(i).term(), fields.get(i)) + " AS "
                    + Columns.quote(fields.get(i).name()));
        }
        return select.toString();
    }

    private static boolean fits(List<Column> columns, List<String> names) {
        for (int i = 0; i < Math.min(columns.size(), names.size()); i++) {
            if (!columns.get(i).name().isEmpty() && !columns.get(i).name().equalsIgnoreCase(names.get(i))) {
                return false;
            }
        }
        return true;
    }

    /// Only a conversion that changes no value, or else fails.
    private static Term convert(Term term, NestedField field) {
        Type from = term.type();
        Type to = field.type();
        boolean exact = Coercions.same(from, to)
                || from.equals(Coercions.NULL)
                || (from.equals(Coercions.FLOAT) && to.equals(Coercions.DOUBLE))
                || (isExact(from)
                        && isExact(to)
                        && asDecimal(from).scale() <= asDecimal(to).scale());
        refuseIf(
                !exact,
                "%s for the column %s, which it declares as %s".formatted(nameOf(from), field.name(), nameOf(to)));
        return Coercions.widen(term, to);
    }
}
