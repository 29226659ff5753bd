package io.monodon.sql.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.lance.expr.Sql;
import io.monodon.model.Name;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Tokens;
import io.monodon.tables.read.TableChanges;
import io.monodon.tables.read.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/// A place where a query names a table or a view.
final class TableUse {
    final References.Reference reference;
    final Name written;

    /// The tokens of its name.
    final Tokens.Range name;

    final Relations.Relation relation;

    @Nullable
    TableSnapshot snapshot;

    @Nullable
    TableSource source;

    /// Set where the query reads the table's changes in place of its rows.
    @Nullable
    TableChanges changes;

    private String alias;

    TableUse(References.Reference reference, Name written, Tokens.Range name, Relations.Relation relation) {
        this.reference = reference;
        this.written = written;
        this.name = name;
        this.relation = relation;
        alias = reference.node().path("alias").asText(written.last());
    }

    /// What the query calls it.
    String alias() {
        return alias;
    }

    void rename(String name) {
        alias = name;
    }

    /// What takes the place of its name, for a subquery to stand there.
    SqlText as(Object subquery) {
        return SqlText.join(subquery, reference.node().has("alias") ? "" : " AS " + Tokens.quote(alias));
    }

    Stream<TableColumn> columns() {
        return Stream.ofNullable(snapshot)
                .flatMap(table -> table.schema().getFields().stream()
                        .map(field -> new TableColumn(this, table, Sql.quote(List.of(field.getName())), field)));
    }

    /// The column of this table that a reference names, if it can be one.
    Optional<TableColumn> column(JsonNode expression) {
        List<String> path = References.columnPath(expression);
        if (snapshot == null || path.isEmpty()) {
            return Optional.empty();
        }
        TableSnapshot table = snapshot;
        boolean qualified = path.size() > 1 && path.getFirst().equalsIgnoreCase(alias);
        int skipped = new Name(path).startsWith(written)
                        && path.size() > written.parts().size()
                ? written.parts().size()
                : qualified ? 1 : 0;
        var found = new ArrayList<String>();
        Field field = new Field(
                "",
                FieldType.nullable(ArrowType.Struct.INSTANCE),
                table.schema().getFields());
        for (String part : path.subList(skipped, path.size())) {
            List<Field> matches = field.getChildren().stream()
                    .filter(child -> child.getName().equalsIgnoreCase(part))
                    .toList();
            if (matches.size() != 1) {
                return Optional.empty();
            }
            field = matches.getFirst();
            found.add(field.getName());
        }
        return Optional.of(new TableColumn(this, table, Sql.quote(found), field));
    }
}
