package io.monodon.sql.write;

import io.monodon.model.Name;
import io.monodon.sql.text.Tokens;

/// What stands before a column's name to say which table it is of: an alias, or a table's name of several parts.
record Qualifier(Name name) {
    /// For a table without an alias. The statement's own way is kept, since it tells two tables of one name apart.
    static Qualifier of(Name table, Cursor statement) {
        return new Qualifier(statement.qualifiesWith(table) ? table : Name.of(table.last()));
    }

    boolean isAlias() {
        return name.parts().size() == 1;
    }

    String column(String column) {
        return Tokens.quote(name.child(column));
    }
}
