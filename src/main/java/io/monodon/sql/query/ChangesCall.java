package io.monodon.sql.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.access.Permit;
import io.monodon.sql.text.Tokens;
import io.monodon.tables.read.TableChanges;
import io.monodon.tables.read.VersionName;
import java.util.List;

/// A call of `changes(table, from[, to])`.
final class ChangesCall {
    static final String NAME = "changes";

    final TableCall call;
    private final ParsedQuery query;

    ChangesCall(ParsedQuery query, JsonNode node) {
        this.query = query;
        call = new TableCall(query, node, List.of());
        if (call.positional.size() != 2 && call.positional.size() != 3) {
            throw query.tokens.mistake(
                    "changes takes a table and one or two versions, as in changes(shop.items, 3, 'main')", call.start);
        }
    }

    TableChanges open(Relations relations, Permit table) {
        return relations.changes(table, version(1), call.positional.size() == 3 ? version(2) : null);
    }

    /// Whether it may lead to whichever version of main is the newest.
    boolean endsAtMain() {
        return call.positional.size() == 2 || "main".equals(version(2).name());
    }

    private VersionName version(int argument) {
        Tokens.Range given = call.positional.get(argument);
        return query.literals
                .of(given)
                .filter(literal -> literal.isTextual() || literal.isIntegralNumber())
                .map(literal -> VersionName.parse(literal.asText()))
                .orElseThrow(() -> query.tokens.mistake("A string, a number or a parameter is expected", given.from()));
    }
}
