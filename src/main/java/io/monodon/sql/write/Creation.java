package io.monodon.sql.write;

import io.monodon.access.Gatekeeper;
import io.monodon.access.Permit;
import io.monodon.model.Action;
import io.monodon.model.Kind;
import io.monodon.model.Name;
import io.monodon.sql.query.Session;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Tokens;
import java.util.List;

/// What a CREATE says of the name that it makes, and of anything that has it already.
record Creation(Name name, boolean replaces, boolean ifFree) {
    /// Reads what follows the kind of thing that is made.
    static Creation read(Cursor statement, boolean replaces, Session session) {
        if (replaces && statement.isAt("IF", "NOT", "EXISTS")) {
            throw statement.mistake("Say either OR REPLACE or IF NOT EXISTS");
        }
        boolean ifFree = statement.accept("IF", "NOT", "EXISTS");
        return new Creation(session.resolve(statement.name()), replaces, ifFree);
    }

    Permit admit(Gatekeeper gatekeeper, Session session) {
        return gatekeeper.admit(session.caller(), Action.CREATE, name);
    }

    /// Whether there is nothing to do.
    boolean isDone(Permit permit) {
        return ifFree
                && permit.find().filter(entry -> entry.kind() != Kind.NAMESPACE).isPresent();
    }

    /// A query whose first columns have other names.
    static SqlText renamed(SqlText query, List<String> names) {
        return SqlText.join(
                "SELECT * FROM (",
                query,
                ") AS renamed(",
                Cursor.list(names.stream().map(Tokens::quote)),
                ")");
    }
}
